/** Publishing, groups, broadcasts, topics and filters. */
@NullMarked
package dev.tidings.tck.pubsub;

import org.jspecify.annotations.NullMarked;
