package dev.tidings.shop.billing;

import dev.tidings.DoNotRetryException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.shop.events.InvoiceIssued;
import dev.tidings.shop.events.OrderPlaced;
import java.math.BigDecimal;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The inbox runs the handler in a transaction, and once however often an order is delivered. */
@Component
@Subscriber(group = "billing", inbox = true)
record Invoicing(JdbcClient database, InvoiceEvents events) {
  private static final Map<String, BigDecimal> PRICES =
      Map.of("tea", new BigDecimal("4.50"), "coffee", new BigDecimal("7.25"));

  // The inbox remembers by this name, so the class and the method are free to be renamed.
  @Subscribe(name = "invoice")
  void on(OrderPlaced order) {
    BigDecimal price = PRICES.get(order.product());
    if (price == null) {
      throw new DoNotRetryException("there is no price for " + order.product());
    }
    var invoice =
        new InvoiceIssued(order.orderId(), price.multiply(BigDecimal.valueOf(order.quantity())));
    database
        .sql("INSERT INTO invoices (order_id, amount) VALUES (:orderId, :amount)")
        .paramSource(invoice)
        .update();
    events.issued(invoice);
  }
}
