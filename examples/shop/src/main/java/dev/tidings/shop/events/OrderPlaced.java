package dev.tidings.shop.events;

import dev.tidings.Contract;
import dev.tidings.Key;
import java.util.UUID;

/** A customer has placed an order. */
@Contract(name = "shop.order.placed", version = "1.0")
public record OrderPlaced(@Key UUID orderId, String product, int quantity) {}
