/** The HTTP API, as {@code openapi.yaml} describes it. */
@NullMarked
package dev.tidings.registry.server.api;

import org.jspecify.annotations.NullMarked;
