/** Spring Cloud Stream on RabbitMQ, with the class path that its users have. */
@NullMarked
package dev.tidings.benchmarks.cloudstream;

import org.jspecify.annotations.NullMarked;
