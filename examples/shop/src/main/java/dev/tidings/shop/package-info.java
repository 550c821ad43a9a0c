/** A shop of three services, each with a database of its own. */
@NullMarked
package dev.tidings.shop;

import org.jspecify.annotations.NullMarked;
