/** Takes messages from the broker to the handlers, and settles them. */
@NullMarked
package dev.tidings.internal.receive;

import org.jspecify.annotations.NullMarked;
