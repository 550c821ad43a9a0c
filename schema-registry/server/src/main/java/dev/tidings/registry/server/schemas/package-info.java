/** Registers versions, and loads and compares the registered ones. */
@NullMarked
package dev.tidings.registry.server.schemas;

import org.jspecify.annotations.NullMarked;
