package dev.tidings.registry.server;

import static dev.tidings.registry.server.Service.service;

import dev.tidings.contracts.ContractId;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.Report;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A made-up web shop of forty services, for the console to show. */
final class Shop {
  /** A publisher, what it publishes, and who reads that. */
  private static final String FLOWS = """
      checkout order.placed billing fraud-check warehouse loyalty
      checkout order.cancelled billing warehouse refunds
      cart cart.abandoned campaigns recommendations
      payments payment.captured billing ledger
      payments payment.failed dunning support-desk
      refunds payment.refunded ledger mailer
      billing invoice.issued ledger mailer tax
      dunning invoice.overdue mailer
      fraud-check fraud.flagged support-desk
      warehouse stock.reserved picking
      warehouse stock.low purchasing storefront
      purchasing supplier.ordered supplier-portal
      picking parcel.packed shipping customs
      shipping parcel.shipped tracking mailer
      tracking parcel.delivered reviews sms
      returns parcel.returned refunds
      catalogue product.changed search storefront recommendations marketplace-feed
      pricing price.changed storefront marketplace-feed price-watch
      reviews review.posted moderation search
      accounts customer.registered crm loyalty campaigns
      accounts customer.deleted crm privacy
      identity login.failed security-alerts
      loyalty points.earned mobile-push
      gift-cards voucher.redeemed ledger
      subscriptions plan.renewed billing""";

  private static final String ORDER = """
      {"description": "A customer has placed an order, and payment has been authorised.",
       "type": "object", "required": ["id", "customer", "channel", "lines", "total", "placedAt"],
       "properties": {
         "id": {"type": "string", "format": "uuid", "description": "The order's id, which is also its key."},
         "customer": {"type": "object", "required": ["id"], "description": "Who ordered.", "properties": {
           "id": {"type": "string", "pattern": "^C[0-9]{6}$"},
           "email": {"type": ["string", "null"], "format": "email", "description": "Absent for a guest."}}},
         "channel": {"enum": ["web", "app"], "description": "Where the order was placed."},
         "lines": {"type": "array", "minItems": 1, "description": "What was ordered.", "items": {
           "type": "object", "required": ["sku", "quantity"], "properties": {
             "sku": {"type": "string", "maxLength": 32}, "quantity": {"type": "integer", "minimum": 1, "maximum": 999}}}},
         "total": {"type": "number", "minimum": 0, "description": "With tax, in euros."},
         "shipTo": {"$ref": "../common/address.json"},
         "placedAt": {"type": "string", "format": "date-time"}}}""";

  private static final String ADDRESS = """
      {"description": "A postal address.", "type": "object", "required": ["street", "country"],
       "properties": {"street": {"type": "string"}, "country": {"type": "string", "pattern": "^[A-Z]{2}$"}}}""";

  private static final Map<String, String> READ_VERSIONS = Map.of(
      "billing order.placed",
      "1.0",
      "loyalty order.placed",
      "1.0",
      "dunning payment.failed",
      "1.0",
      "marketplace-feed price.changed",
      "1.0",
      "customs parcel.packed",
      "1.0");

  private Shop() {}

  static void fill(RegistryClient registry, TestClock clock) {
    Map<String, String> files = new HashMap<>();
    Map<String, Service> services = new TreeMap<>();
    for (String flow : FLOWS.lines().toList()) {
      List<String> words = List.of(flow.split(" ", -1));
      String contract = words.get(1);
      String schema =
          "{\"description\": \"Sent by %s when the %s.\", \"properties\": {\"id\": {\"type\": \"string\"}%%s}}"
              .formatted(words.get(0), contract.replace(".", " is "));
      files.put(contract + "/1.0.json", schema.formatted(""));
      files.put(contract + "/1.1.json", schema.formatted(", \"at\": {\"type\": \"string\"}"));
      services
          .computeIfAbsent(words.get(0), Service::service)
          .publishes(contract, contract + ":1.1");
      for (String reader : words.subList(2, words.size())) {
        services
            .computeIfAbsent(reader, Service::service)
            .reads(
                contract,
                contract + ":" + READ_VERSIONS.getOrDefault(reader + " " + contract, "1.1"),
                reader.equals("storefront") ? null : reader,
                reader.equals("fraud-check") ? "total > 500" : null);
      }
    }
    services.put(
        "analytics",
        service("analytics")
            .reads("order.#", null, "order-stats", null)
            .reads("basket.#", null, "order-stats", null));
    String withCoupon = ORDER.replace(
        "\"total\": {",
        "\"coupon\": {\"type\": \"string\", \"description\": \"The code that was applied.\"}, \"total\": {");
    files.putAll(Map.of(
        "order.placed/1.0.json",
        ORDER,
        "order.placed/1.1.json",
        withCoupon,
        "common/address.json",
        ADDRESS,
        "order.placed/contract.properties",
        "compatibility=backward"));
    registry.register(new Registration(files, List.of(), null, false));
    registry.deprecate(
        ContractId.parse("parcel.packed:1.0"), new Deprecation("It has no time.", null, null));
    registry.retire(ContractId.parse("parcel.packed:1.0"));
    clock.pass(Duration.ofDays(9));
    registry.report(new Report("prod", services.remove("loyalty").manifest(), "a", true));
    clock.pass(Duration.ofDays(3));
    services
        .values()
        .forEach(service -> registry.report(new Report("prod", service.manifest(), "a", false)));
    files.put(
        "order.placed/1.2.json",
        withCoupon.replace("\"app\"", "\"app\", \"store\"").replace("999", "9999"));
    registry.register(new Registration(files, List.of(), null, false));
    registry.deprecate(
        ContractId.parse("order.placed:1.0"),
        new Deprecation(
            "It cannot read orders from stores, which open in the summer.",
            ContractId.parse("order.placed:1.2"),
            LocalDate.parse("2030-06-30")));
    Stream.of("payment.failed", "price.changed")
        .forEach(name -> registry.deprecate(
            ContractId.parse(name + ":1.0"),
            new Deprecation("It has no time.", ContractId.parse(name + ":1.1"), null)));
  }
}
