/** What leaves the registry as a document: an archive of everything, and AsyncAPI. */
@NullMarked
package dev.tidings.registry.server.export;

import org.jspecify.annotations.NullMarked;
