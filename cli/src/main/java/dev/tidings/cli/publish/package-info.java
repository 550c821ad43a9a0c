/** Sends the documents of a file. */
@NullMarked
package dev.tidings.cli.publish;

import org.jspecify.annotations.NullMarked;
