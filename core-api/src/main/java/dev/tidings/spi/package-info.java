/**
 * What an adapter implements to put Tidings on a broker. An adapter declares destinations, moves
 * bytes and headers, and settles deliveries. It never reconnects, retries or looks into a message.
 */
@NullMarked
package dev.tidings.spi;

import org.jspecify.annotations.NullMarked;
