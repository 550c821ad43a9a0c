/** What a service publishes and subscribes to, and the way that a running service reports it. */
@NullMarked
package dev.tidings.manifest;

import org.jspecify.annotations.NullMarked;
