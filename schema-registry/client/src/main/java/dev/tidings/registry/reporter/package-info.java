/**
 * Reports a running service to the registry. It starts by itself when {@code registry.url} is set.
 */
@NullMarked
package dev.tidings.registry.reporter;

import org.jspecify.annotations.NullMarked;
