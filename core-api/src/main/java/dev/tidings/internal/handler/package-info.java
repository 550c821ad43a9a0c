/** Plans subscribers at registration, and decides for each message which handlers get what. */
@NullMarked
package dev.tidings.internal.handler;

import org.jspecify.annotations.NullMarked;
