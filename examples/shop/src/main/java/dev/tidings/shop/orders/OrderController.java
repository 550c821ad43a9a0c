package dev.tidings.shop.orders;

import dev.tidings.InvalidMessageException;
import dev.tidings.shop.events.OrderPlaced;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {
  private final JdbcClient database;
  private final OrderEvents events;

  OrderController(JdbcClient database, OrderEvents events) {
    this.database = database;
    this.events = events;
  }

  /** The row and the message commit together, even while the broker is away. */
  @PostMapping("/orders")
  @Transactional
  OrderPlaced place(@RequestParam String product, @RequestParam int quantity) {
    OrderPlaced order = new OrderPlaced(UUID.randomUUID(), product, quantity);
    database
        .sql("INSERT INTO orders VALUES (:orderId, :product, :quantity)")
        .paramSource(order)
        .update();
    events.placed(order);
    return order;
  }

  @ExceptionHandler
  ProblemDetail invalid(InvalidMessageException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
  }
}
