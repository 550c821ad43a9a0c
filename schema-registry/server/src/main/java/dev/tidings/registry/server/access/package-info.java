/** Decides who is calling, and whether they may. */
@NullMarked
package dev.tidings.registry.server.access;

import org.jspecify.annotations.NullMarked;
