/** An outbox and an inbox on PostgreSQL, which tie messages to database transactions. */
@NullMarked
package dev.tidings.jdbc;

import org.jspecify.annotations.NullMarked;
