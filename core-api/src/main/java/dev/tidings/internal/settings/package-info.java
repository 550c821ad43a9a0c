/** Reads and checks the settings. */
@NullMarked
package dev.tidings.internal.settings;

import org.jspecify.annotations.NullMarked;
