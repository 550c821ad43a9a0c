/** Writes records from schemas. */
@NullMarked
package dev.tidings.maven.generate;

import org.jspecify.annotations.NullMarked;
