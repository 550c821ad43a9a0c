/**
 * An order contract goes from 1.0 to 1.1 to 2.0 while old and new services run together. Each
 * release has a class of its own here, where real services would have a commit. Start at
 * {@code Main}.
 */
@NullMarked
package dev.tidings.examples.orders;

import org.jspecify.annotations.NullMarked;
