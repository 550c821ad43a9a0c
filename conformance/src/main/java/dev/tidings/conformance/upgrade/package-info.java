/**
 * The checks behind {@code scripts/upgrade}. The same classes run on the current code and, in other
 * processes, on a release's. Whatever runs on a release may only call that release's public API.
 */
@NullMarked
package dev.tidings.conformance.upgrade;

import org.jspecify.annotations.NullMarked;
