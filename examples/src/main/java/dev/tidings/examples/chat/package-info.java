/** A chat with shouts, whispers and playback. Start at {@code Main}. */
@NullMarked
package dev.tidings.examples.chat;

import org.jspecify.annotations.NullMarked;
