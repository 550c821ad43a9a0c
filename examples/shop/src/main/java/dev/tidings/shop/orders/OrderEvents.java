package dev.tidings.shop.orders;

import dev.tidings.Publisher;
import dev.tidings.shop.events.OrderPlaced;

@Publisher(outbox = true)
interface OrderEvents {
  void placed(OrderPlaced order);
}
