/** Versioned JSON Schema contracts: loading them and validating against them. */
@NullMarked
package dev.tidings.contracts;

import org.jspecify.annotations.NullMarked;
