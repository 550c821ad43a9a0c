/** How much an instance takes from the broker, and how fast. */
@NullMarked
package dev.tidings.tck.flow;

import org.jspecify.annotations.NullMarked;
