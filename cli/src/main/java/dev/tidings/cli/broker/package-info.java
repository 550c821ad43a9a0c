/** The broker for development. */
@NullMarked
package dev.tidings.cli.broker;

import org.jspecify.annotations.NullMarked;
