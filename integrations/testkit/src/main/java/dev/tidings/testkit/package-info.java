/** Tests on a real broker in the test's own process. Start at {@link TidingsTest}. */
@NullMarked
package dev.tidings.testkit;

import org.jspecify.annotations.NullMarked;
