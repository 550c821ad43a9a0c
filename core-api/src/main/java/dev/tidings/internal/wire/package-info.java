/**
 * The format of messages on the wire: CloudEvents in binary mode, the other shapes that are read,
 * and the marks on retries and dead letters.
 */
@NullMarked
package dev.tidings.internal.wire;

import org.jspecify.annotations.NullMarked;
