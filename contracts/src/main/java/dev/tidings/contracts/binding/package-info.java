/**
 * Converts between Java objects and the messages of a contract, and checks that a class agrees with
 * its schema.
 */
@NullMarked
package dev.tidings.contracts.binding;

import org.jspecify.annotations.NullMarked;
