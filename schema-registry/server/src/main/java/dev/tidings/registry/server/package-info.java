/**
 * The schema registry's server. {@link dev.tidings.registry.server.RegistryServer} is its API; the
 * packages below are internal.
 */
@NullMarked
package dev.tidings.registry.server;

import org.jspecify.annotations.NullMarked;
