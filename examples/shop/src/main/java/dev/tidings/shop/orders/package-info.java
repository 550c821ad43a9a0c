/** Takes orders over HTTP. */
@NullMarked
package dev.tidings.shop.orders;

import org.jspecify.annotations.NullMarked;
