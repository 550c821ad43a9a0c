/**
 * The {@code tidings} command. Each feature's commands have a package, and {@code Main} lists them.
 */
@NullMarked
package dev.tidings.cli;

import org.jspecify.annotations.NullMarked;
