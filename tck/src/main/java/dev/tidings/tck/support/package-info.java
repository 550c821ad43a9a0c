/** What the scenarios are written with. It may change in any release. */
@NullMarked
package dev.tidings.tck.support;

import org.jspecify.annotations.NullMarked;
