package dev.tidings.shop.billing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.PublishOptions;
import dev.tidings.conformance.database.Postgres;
import dev.tidings.shop.events.InvoiceIssued;
import dev.tidings.shop.events.OrderPlaced;
import dev.tidings.testkit.TestBus;
import dev.tidings.testkit.TidingsTest;
import java.math.BigDecimal;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest("spring.application.name=billing")
@TidingsTest
class BillingTest {
  private final UUID id = UUID.randomUUID();

  @DynamicPropertySource
  static void database(DynamicPropertyRegistry properties) {
    String url = Postgres.newDatabase();
    properties.add("spring.datasource.url", () -> url);
  }

  @Test
  void anOrderThatComesTwiceIsBilledOnce(TestBus bus, @Autowired JdbcClient database) {
    OrderPlaced order = new OrderPlaced(id, "tea", 2);
    bus.send("shop.order.placed", order, PublishOptions.id(id.toString()));
    bus.send("shop.order.placed", order, PublishOptions.id(id.toString()));

    bus.assertPublished(new InvoiceIssued(id, new BigDecimal("9.00")));
    assertThat(database
            .sql("SELECT amount FROM invoices WHERE order_id = ?")
            .param(id)
            .query(BigDecimal.class)
            .list())
        .containsExactly(new BigDecimal("9.00"));
  }

  @Test
  void anOrderWithNoPriceIsParked(TestBus bus) {
    bus.send(new OrderPlaced(id, "cake", 1));

    bus.assertDeadLetter("billing", "no price for cake");
    bus.assertNothingPublished();
  }
}
