/** Creates, inspects and removes groups. */
@NullMarked
package dev.tidings.cli.groups;

import org.jspecify.annotations.NullMarked;
