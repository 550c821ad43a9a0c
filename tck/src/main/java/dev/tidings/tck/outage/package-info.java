/** Brokers, networks and downstream systems that fail. */
@NullMarked
package dev.tidings.tck.outage;

import org.jspecify.annotations.NullMarked;
