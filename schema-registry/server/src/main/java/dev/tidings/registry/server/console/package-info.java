/**
 * The web console. Each page is a record here and a template in {@code src/main/jte}, which escapes
 * all that it prints.
 */
@NullMarked
package dev.tidings.registry.server.console;

import org.jspecify.annotations.NullMarked;
