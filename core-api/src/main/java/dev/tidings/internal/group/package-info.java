/** Manages groups and their dead letters from outside, as an operator does. */
@NullMarked
package dev.tidings.internal.group;

import org.jspecify.annotations.NullMarked;
