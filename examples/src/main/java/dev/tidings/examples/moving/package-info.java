/** Changes broker under a running publisher and subscriber. Start at {@code Main}. */
@NullMarked
package dev.tidings.examples.moving;

import org.jspecify.annotations.NullMarked;
