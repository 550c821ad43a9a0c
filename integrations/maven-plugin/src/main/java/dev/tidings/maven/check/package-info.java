/** The checks of a build: schemas, compatibility, released versions and classes. */
@NullMarked
package dev.tidings.maven.check;

import org.jspecify.annotations.NullMarked;
