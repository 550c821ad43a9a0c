/** What every command shares: options, output, errors and exit codes. */
@NullMarked
package dev.tidings.cli.shell;

import org.jspecify.annotations.NullMarked;
