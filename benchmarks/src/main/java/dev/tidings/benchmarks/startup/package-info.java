/** A small service from its start: how soon it works, and what it takes while it idles. */
@NullMarked
package dev.tidings.benchmarks.startup;

import org.jspecify.annotations.NullMarked;
