/**
 * A real PostgreSQL to test on. It needs only the JDK and a driver, so any module can compile it.
 */
@NullMarked
package dev.tidings.conformance.database;

import org.jspecify.annotations.NullMarked;
