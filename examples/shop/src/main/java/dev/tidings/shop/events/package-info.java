/** The messages that pass between the services. */
@NullMarked
package dev.tidings.shop.events;

import org.jspecify.annotations.NullMarked;
