package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/** A group's records. Each is an address, with an empty queue on it for each entry. */
final class Records {
  private final Topology topology;

  Records(Topology topology) {
    this.topology = topology;
  }

  static String address(Group group, String record) {
    return Topology.prefix(group) + "." + record;
  }

  /** Wildcards, {@code ?} and {@code ::} all mean something in a queue's name. */
  static QueueConfiguration entry(Group group, String record, String text) {
    String address = address(group, record);
    String name = address + "." + URLEncoder.encode(text, UTF_8).replace("*", "%2A");
    return Topology.durable(name, address, RoutingType.MULTICAST);
  }

  Optional<Set<String>> change(Group group, String record, Set<String> add, Set<String> remove)
      throws BrokerException {
    for (String text : add) {
      if (record.equals(Group.PATTERNS)) {
        topology.ensure(entry(group, record, text), group.channel());
      } else {
        // No operator can know these entries in advance. Creating their address allows them.
        topology.create(entry(group, record, text), group.channel());
      }
    }
    for (String text : remove) {
      topology.delete(entry(group, record, text).getName().toString());
    }
    return read(group, record);
  }

  private Optional<Set<String>> read(Group group, String record) throws BrokerException {
    ClientSession.AddressQuery address = topology.address(address(group, record));
    // With no record of its patterns, as on a queue that an operator made, a group discards
    // nothing.
    if (!address.isExists()) {
      return Optional.empty();
    }
    String prefix = address(group, record) + ".";
    return Optional.of(address.getQueueNames().stream()
        .map(SimpleString::toString)
        .filter(name -> name.startsWith(prefix))
        .map(name -> URLDecoder.decode(name.substring(prefix.length()), UTF_8))
        .collect(Collectors.toSet()));
  }

  void delete(Group group) throws BrokerException {
    for (String record : Group.RECORDS) {
      change(group, record, Set.of(), read(group, record).orElse(Set.of()));
    }
  }
}
