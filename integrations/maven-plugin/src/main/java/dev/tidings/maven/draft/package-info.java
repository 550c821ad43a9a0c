/** Writes first schemas from classes. */
@NullMarked
package dev.tidings.maven.draft;

import org.jspecify.annotations.NullMarked;
