/** Runs the schema registry, changes what it holds, and asks it questions. */
@NullMarked
package dev.tidings.cli.registry;

import org.jspecify.annotations.NullMarked;
