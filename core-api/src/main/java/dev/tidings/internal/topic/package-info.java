/** Topics, patterns and templates. */
@NullMarked
package dev.tidings.internal.topic;

import org.jspecify.annotations.NullMarked;
