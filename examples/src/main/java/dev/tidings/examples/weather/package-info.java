/** A weather station, a dashboard and an alerting service. Start at {@code Main}. */
@NullMarked
package dev.tidings.examples.weather;

import org.jspecify.annotations.NullMarked;
