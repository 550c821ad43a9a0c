package dev.tidings.conformance.metrics;

import dev.tidings.Contract;

@Contract(name = "metrics.ping", version = "1.0")
record Ping(String text) {}
