/** Checks documents and versions against contract files, with no broker. */
@NullMarked
package dev.tidings.cli.contracts;

import org.jspecify.annotations.NullMarked;
