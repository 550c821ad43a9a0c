/** Works through a group's dead letters. */
@NullMarked
package dev.tidings.cli.deadletters;

import org.jspecify.annotations.NullMarked;
