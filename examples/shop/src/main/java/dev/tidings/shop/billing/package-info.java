/** Issues an invoice for each order. */
@NullMarked
package dev.tidings.shop.billing;

import org.jspecify.annotations.NullMarked;
