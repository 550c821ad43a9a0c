package dev.tidings.shop.events;

import dev.tidings.Contract;
import dev.tidings.Key;
import java.math.BigDecimal;
import java.util.UUID;

/** An order has been billed. */
@Contract(name = "shop.invoice.issued", version = "1.0")
public record InvoiceIssued(@Key UUID orderId, BigDecimal amount) {}
