/**
 * What an outbox, an inbox or a test kit needs of a running bus, beyond
 * {@link dev.tidings.Extension}. Applications do not need this package.
 */
@NullMarked
package dev.tidings.integration;

import org.jspecify.annotations.NullMarked;
