/**
 * Tidings on Apache Artemis: JMS topics with shared durable queues. Connections, sessions,
 * transactions and sending are JMS. The public core session beneath a JMS session does what JMS
 * cannot, and each such place says why.
 */
@NullMarked
package dev.tidings.artemis;

import org.jspecify.annotations.NullMarked;
