/** Keeps connections to brokers alive, for every adapter alike. */
@NullMarked
package dev.tidings.internal.link;

import org.jspecify.annotations.NullMarked;
