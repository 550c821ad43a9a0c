/** Replays the history of channels, and shows and changes how long it is kept. */
@NullMarked
package dev.tidings.cli.history;

import org.jspecify.annotations.NullMarked;
