package dev.tidings.conformance.history;

import dev.tidings.Contract;
import dev.tidings.Key;

@Contract(name = "history.reading", version = "1.0")
record Reading(@Key String sensor, int n) {}
