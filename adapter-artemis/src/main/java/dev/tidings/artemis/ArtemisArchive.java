package dev.tidings.artemis;

import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.management.ResourceNames;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A channel's history: a queue on an address of its own, which a divert fills. On the channel's own
 * address, a new subscriber would wait for the broker to page through all of it.
 *
 * <p>Each revision of the record is an empty queue, since only one client can create a name. Its
 * filter holds the values.
 */
final class ArtemisArchive implements Archive {
  private static final Pattern VALUES = Pattern.compile(
      "retention_seconds = (\\d{1,12}) AND since_seconds = (\\d{1,12}) AND since_millis = (\\d{1,3})");
  private static final String LIVE_ONLY =
      Message.COPY_HEADER + " IS NULL OR AMQAddress NOT LIKE '%::%'";

  /** The first to have the address setting {@code noExpiry}. */
  private static final String LEAST_VERSION = "2.40";

  /** Past this the history pages to disk, rather than fill the memory that all addresses share. */
  private static final int MEMORY_BYTES = 8 << 20;

  private static final int PAGE_BYTES = 4 << 20;
  private static final long QUIET_MILLIS = 500;
  private static final int MOST_UNDATED = 1000;

  private final Channel channel;
  private final Topology topology;
  private final JmsConnection connection;

  /** The address and its queue. */
  private final String name;

  ArtemisArchive(Channel channel, Topology topology, JmsConnection connection) {
    this.channel = channel;
    this.topology = topology;
    this.connection = connection;
    this.name = channel.objectName("@history");
  }

  @Override
  public List<Revision> revisions() throws BrokerException {
    List<Revision> revisions = new ArrayList<>();
    while (true) {
      int number = revisions.size() + 1;
      ClientSession.QueueQuery entry = topology.queue(entry(number));
      if (!entry.isExists()) {
        return revisions;
      }
      Matcher values = VALUES.matcher(String.valueOf(entry.getFilterString()));
      if (!values.matches()) {
        throw BrokerException.refused(
            "the queue " + entry(number) + " is not one that Tidings made", null);
      }
      Instant since = Instant.ofEpochSecond(Long.parseLong(values.group(2)))
          .plusMillis(Long.parseLong(values.group(3)));
      revisions.add(
          new Revision(number, Duration.ofSeconds(Long.parseLong(values.group(1))), since));
    }
  }

  private String divert() {
    return name + ".divert";
  }

  private String entry(int number) {
    return name + ".record." + number;
  }

  @Override
  public void append(Revision revision) throws BrokerException {
    // First, so that an account that cannot make the divert leaves no record of a history that is
    // not being kept.
    apply(List.of(revision));
    String values = "retention_seconds = " + revision.retention().toSeconds()
        + " AND since_seconds = " + revision.time().getEpochSecond() + " AND since_millis = "
        + revision.time().toEpochMilli() % 1000;
    topology.ensure(
        Topology.durable(entry(revision.number()), name + ".record", RoutingType.MULTICAST)
            .setFilterString(values),
        channel);
  }

  @Override
  public void apply(List<Revision> revisions) throws BrokerException {
    if (!topology.queue(name).isExists()) {
      create();
    }
    // No account without management rights can see which address the divert is on.
    topology.ensure(
        Topology.durable(owner(), name + ".record", RoutingType.MULTICAST)
            .setFilterString(ownFilter()),
        channel);
    checkAddress();
  }

  private void checkAddress() throws BrokerException {
    var mark = topology.queue(owner());
    if (mark.isExists() && !ownFilter().equals(String.valueOf(mark.getFilterString()))) {
      throw BrokerException.otherAddress("the history " + name, channel);
    }
  }

  private String ownFilter() {
    return "address = " + Selectors.quote(channel.address());
  }

  private String owner() {
    return name + ".address";
  }

  /** The queue comes last, so its being there means that the rest is. */
  private void create() throws BrokerException {
    topology.declare(channel);
    ObjectNode settings = JsonNodeFactory.instance
        .objectNode()
        .put("addressFullMessagePolicy", "PAGE")
        .put("maxSizeBytes", MEMORY_BYTES)
        .put("pageSizeBytes", PAGE_BYTES)
        .put("noExpiry", true);
    try {
      manage("addAddressSettings", name, settings.toString());
      ObjectNode divert = JsonNodeFactory.instance
          .objectNode()
          .put("name", divert())
          .put("routing-name", divert())
          .put("address", channel.address())
          .put("forwarding-address", name)
          .put("exclusive", false)
          .put("filter-string", LIVE_ONLY)
          .put("routing-type", "ANYCAST");
      manage("createDivert", divert.toString());
    } catch (BrokerException e) {
      throw e.isRefusal() ? BrokerException.refused(tooOld().orElse(instructions(e)), e) : e;
    }
    topology.ensure(queue(), channel);
  }

  /** Says so if the broker is too old, as far as this account may ask. */
  private Optional<String> tooOld() {
    try {
      String version =
          String.valueOf(Management.call(connection, ResourceNames.BROKER, "getVersion"));
      return Optional.of(
              "a history needs Artemis " + LEAST_VERSION + " or later, and this is " + version)
          .filter(text -> version.matches("2[.][1-3]?\\d[.].*"));
    } catch (BrokerException e) {
      return Optional.empty();
    }
  }

  private QueueConfiguration queue() {
    return Topology.durable(name, name, RoutingType.ANYCAST);
  }

  private String instructions(BrokerException cause) {
    return """
        a history needs a divert, which only an account with management rights can create (%s). \
        Run "tidings channels %s --history ..." with such an account, or have an operator add this to broker.xml:
        <diverts>
          <divert name="%s.divert">
            <address>%s</address>
            <forwarding-address>%3$s</forwarding-address>
            <filter string="%s"/>
            <routing-type>ANYCAST</routing-type>
          </divert>
        </diverts>
        <address-settings>
          <address-setting match="%3$s">
            <address-full-policy>PAGE</address-full-policy>
            <max-size-bytes>%s</max-size-bytes>
            <page-size-bytes>%s</page-size-bytes>
            <no-expiry>true</no-expiry>
          </address-setting>
        </address-settings>
        %s""".formatted(
            cause.getMessage(),
            channel.name(),
            name,
            Definitions.escape(channel.address()),
            LIVE_ONLY,
            MEMORY_BYTES,
            PAGE_BYTES,
            Definitions.addresses(List.of(queue()), List.of()));
  }

  /** Consumes the oldest, unless a replay or another trim has a consumer on the queue. */
  @Override
  public void trim(List<Revision> revisions, Instant before) throws BrokerException {
    if (topology.queue(name).getConsumerCount() > 0) {
      return;
    }
    try (JmsSession session = connection.session()) {
      Errors.run(() -> {
        ClientConsumer consumer = session.reader(name, HistoryCursor.storedBefore(before), false);
        List<ClientMessage> taken = new ArrayList<>();
        while (taken.size() < MOST_UNDATED) {
          ClientMessage message = consumer.receive(QUIET_MILLIS);
          if (message == null) {
            break;
          }
          taken.add(message);
          // A producer can switch timestamps off. Its message is old once one that came after it
          // is.
          if (message.getTimestamp() > 0) {
            for (ClientMessage old : taken) {
              old.individualAcknowledge();
            }
            taken.clear();
          }
        }
      });
    }
  }

  @Override
  public Cursor read(List<Revision> revisions, Instant from) throws BrokerException {
    checkAddress();
    return new HistoryCursor(connection.session(), name, from);
  }

  @Override
  public void delete(List<Revision> revisions) throws BrokerException {
    checkAddress();
    try {
      manage("destroyDivert", divert());
    } catch (BrokerException e) {
      // An earlier try may have got this far.
      if (!e.getMessage().contains("AMQ229012")) {
        throw e;
      }
    }
    if (topology.queue(name).isExists()) {
      // By management, which also removes the consumer of a service that is trimming it just now.
      manage("destroyQueue", name, true, true);
    }
    manage("removeAddressSettings", name);
    for (int number = revisions.size(); number > 0; number--) {
      topology.delete(entry(number));
    }
    topology.delete(owner());
  }

  private void manage(String operation, Object... arguments) throws BrokerException {
    Management.call(connection, ResourceNames.BROKER, operation, arguments);
  }
}
