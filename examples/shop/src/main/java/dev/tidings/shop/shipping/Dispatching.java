package dev.tidings.shop.shipping;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.shop.events.InvoiceIssued;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
@Subscriber(group = "shipping", inbox = true)
record Dispatching(JdbcClient database) {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatching.class);

  @Subscribe(name = "ship")
  void on(InvoiceIssued invoice) {
    database
        .sql("INSERT INTO shipments (order_id) VALUES (?)")
        .param(invoice.orderId())
        .update();
    LOG.info("Shipping order {}, billed at {}", invoice.orderId(), invoice.amount());
  }
}
