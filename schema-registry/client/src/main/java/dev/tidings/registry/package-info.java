/**
 * The schema registry's client, and the records that it exchanges. Start at
 * {@link dev.tidings.registry.RegistryClient}.
 */
@NullMarked
package dev.tidings.registry;

import org.jspecify.annotations.NullMarked;
