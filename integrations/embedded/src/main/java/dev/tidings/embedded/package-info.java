/** A real Artemis inside the process, for development and tests. */
@NullMarked
package dev.tidings.embedded;

import org.jspecify.annotations.NullMarked;
