/** A work queue that outlasts its workers. Start at {@code Main}. */
@NullMarked
package dev.tidings.examples.jobs;

import org.jspecify.annotations.NullMarked;
