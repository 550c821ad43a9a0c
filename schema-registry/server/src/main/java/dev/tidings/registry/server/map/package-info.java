/** The map of services, topics and groups: what is on it, and where. */
@NullMarked
package dev.tidings.registry.server.map;

import org.jspecify.annotations.NullMarked;
