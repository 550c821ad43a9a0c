/**
 * The database, which is the only state that a server has. The same SQL runs on SQLite and
 * PostgreSQL.
 */
@NullMarked
package dev.tidings.registry.server.store;

import org.jspecify.annotations.NullMarked;
