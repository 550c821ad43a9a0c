/** What a Java type is as a payload: a contract's class, text or a JSON tree. */
@NullMarked
package dev.tidings.internal.payload;

import org.jspecify.annotations.NullMarked;
