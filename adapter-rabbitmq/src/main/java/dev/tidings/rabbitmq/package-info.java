/** Tidings on RabbitMQ: topic or fanout exchanges, and quorum queues. */
@NullMarked
package dev.tidings.rabbitmq;

import org.jspecify.annotations.NullMarked;
