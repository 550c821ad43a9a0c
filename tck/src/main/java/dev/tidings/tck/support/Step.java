package dev.tidings.tck.support;

import dev.tidings.Contract;
import dev.tidings.Key;

/** A numbered event of one key. */
@Contract(name = "delivery.step", version = "1.0")
public record Step(@Key String key, int number) {}
