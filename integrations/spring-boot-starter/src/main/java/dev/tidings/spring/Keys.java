package dev.tidings.spring;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The keys that may follow the name of a broker, a channel or a group. An IDE completes them from
 * these types, which the configuration metadata names; nothing is bound to them.
 */
final class Keys {
  private Keys() {}

  record Broker(String url, String username, String password, Tls tls) {}

  record Tls(Path truststore, String truststorePassword, Path keystore, String keystorePassword) {}

  record Channel(
      String address,
      String exchangeType,
      Boolean declare,
      Boolean jmsText,
      String attributePrefix,
      Duration history,
      String contract,
      String publishTo,
      List<String> consumeFrom) {}

  record Group(
      Integer concurrency,
      Retry retry,
      Handler handler,
      String outage,
      Double rate,
      Boolean fromHistory,
      String queue) {}

  record Handler(String timeout) {}

  record Retry(List<String> delays) {}
}
