/** A contract's life in the schema registry. Start at {@code Main}. */
@NullMarked
package dev.tidings.examples.registry;

import org.jspecify.annotations.NullMarked;
