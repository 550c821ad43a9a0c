/**
 * Knows what is deployed, and answers who uses a version, who would break, and what may be retired.
 */
@NullMarked
package dev.tidings.registry.server.services;

import org.jspecify.annotations.NullMarked;
