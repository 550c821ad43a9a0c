/**
 * Every decision about receiving, with no lock, thread, clock or broker. Times are nanoseconds from
 * any fixed moment in the past. The architecture page explains the states.
 */
@NullMarked
package dev.tidings.internal.receive.machine;

import org.jspecify.annotations.NullMarked;
