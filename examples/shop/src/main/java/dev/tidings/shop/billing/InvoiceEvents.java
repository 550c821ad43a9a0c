package dev.tidings.shop.billing;

import dev.tidings.Publisher;
import dev.tidings.shop.events.InvoiceIssued;

@Publisher(outbox = true)
interface InvoiceEvents {
  void issued(InvoiceIssued invoice);
}
