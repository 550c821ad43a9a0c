/** Watches or consumes messages. */
@NullMarked
package dev.tidings.cli.tail;

import org.jspecify.annotations.NullMarked;
