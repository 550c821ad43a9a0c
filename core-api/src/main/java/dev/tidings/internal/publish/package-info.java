/** Takes messages from callers to the broker, and the confirmations back. */
@NullMarked
package dev.tidings.internal.publish;

import org.jspecify.annotations.NullMarked;
