/** Programs that show Tidings at work. Run one with {@code scripts/demo NAME}. */
@NullMarked
package dev.tidings.examples;

import org.jspecify.annotations.NullMarked;
