/** Shows messages, as structured CloudEvents or for people. */
@NullMarked
package dev.tidings.cli.events;

import org.jspecify.annotations.NullMarked;
