/**
 * Tidings on Apache Artemis: JMS topics with shared durable queues, spoken through the core client.
 */
@NullMarked
package dev.tidings.artemis;

import org.jspecify.annotations.NullMarked;
