/** The plugin's goals, each a thin layer over the packages below. */
@NullMarked
package dev.tidings.maven;

import org.jspecify.annotations.NullMarked;
