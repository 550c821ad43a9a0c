/** Completes commands and options in a shell. */
@NullMarked
package dev.tidings.cli.completion;

import org.jspecify.annotations.NullMarked;
