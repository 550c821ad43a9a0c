package dev.tidings.tck.support;

import dev.tidings.Contract;
import dev.tidings.Key;

/** A numbered measurement. */
@Contract(name = "history.reading", version = "1.0")
public record Reading(@Key String sensor, int n) {}
