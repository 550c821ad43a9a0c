/** Reads the documents that users hand to a command. */
@NullMarked
package dev.tidings.cli.input;

import org.jspecify.annotations.NullMarked;
