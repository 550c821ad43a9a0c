/** The runs behind {@code scripts/faults}: numbered messages through processes that get broken. */
@NullMarked
package dev.tidings.conformance.faults;

import org.jspecify.annotations.NullMarked;
