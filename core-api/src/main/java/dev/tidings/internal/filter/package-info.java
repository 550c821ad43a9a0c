/**
 * Content filters in JMS selector syntax. Artemis's selector classes evaluate them, but its parser
 * is not used: it rounds decimals, reads {@code NOT a = b} as {@code (NOT a) = b}, and gives a tree
 * that cannot be walked to check it against a schema.
 */
@NullMarked
package dev.tidings.internal.filter;

import org.jspecify.annotations.NullMarked;
