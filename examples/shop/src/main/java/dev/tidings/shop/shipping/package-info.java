/** Ships each order that has its invoice. */
@NullMarked
package dev.tidings.shop.shipping;

import org.jspecify.annotations.NullMarked;
