package dev.tidings.conformance.jdbc;

import dev.tidings.Contract;
import dev.tidings.Key;

/** A numbered event of one key. */
@Contract(name = "jdbc.step", version = "1.0")
record Step(@Key String key, int number) {}
