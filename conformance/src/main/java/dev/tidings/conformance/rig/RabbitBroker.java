package dev.tidings.conformance.rig;

import static java.util.stream.Collectors.joining;

import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Io;
import dev.tidings.tck.rig.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a RabbitMQ node, with no plugins. */
final class RabbitBroker extends TestBroker {
  private static final String MEMORY_SHARE = "0.6";

  private final Erlang erlang;
  private final String name;
  private final List<String> cluster;
  private final Path folder;
  private final int distributionPort = Ports.free();

  private RabbitBroker(
      Site site, Options options, Erlang erlang, String name, List<String> cluster) {
    super(BrokerKind.RABBITMQ, options, site);
    this.erlang = erlang;
    this.name = name;
    this.cluster = cluster;
    this.folder = site.folder.resolve(name);
  }

  static List<RabbitBroker> nodes(Site site, Options options, int count) {
    Erlang erlang = new Erlang(site);
    List<String> names =
        IntStream.range(0, count).mapToObj(i -> "node" + i + "@localhost").toList();
    return names.stream()
        .map(name -> new RabbitBroker(site, options, erlang, name, names))
        .toList();
  }

  @Override
  ChildProcess newProcess() {
    ProcessBuilder builder = erlang.server();
    Map<String, String> environment = builder.environment();
    environment.put("RABBITMQ_NODENAME", name);
    environment.put("RABBITMQ_DIST_PORT", Integer.toString(distributionPort));
    environment.put("RABBITMQ_CONFIG_FILE", write("rabbitmq.config", configuration()));
    environment.put("RABBITMQ_CONF_ENV_FILE", folder.resolve("absent.conf").toString());
    environment.put(
        "RABBITMQ_ADVANCED_CONFIG_FILE", folder.resolve("absent.config").toString());
    environment.put("RABBITMQ_ENABLED_PLUGINS_FILE", write("enabled_plugins", "[]."));
    environment.put("RABBITMQ_MNESIA_BASE", data().toString());
    environment.put("RABBITMQ_LOG_BASE", folder.toString());
    environment.put("RABBITMQ_LOGS", "-");
    // Pinned to cores, the schedulers of several brokers would get in each other's way.
    environment.put("RABBITMQ_SCHEDULER_BIND_TYPE", "u");
    // Makes the start script replace itself with the broker, so that signals reach it.
    environment.put("RUNNING_UNDER_SYSTEMD", "true");
    return new ChildProcess("RabbitMQ", builder);
  }

  /**
   * In Erlang terms, since rabbitmq.conf cannot set the interval at which the consumer timeout is
   * checked.
   */
  private String configuration() {
    long timeout = options.consumerTimeout().toMillis();
    return """
        [{rabbit, [
          {tcp_listeners, [{"%s", %s}]},
          {cluster_nodes, {[%s], disc}},
          {vm_memory_high_watermark, %s},
          {consumer_timeout, %s},
          {channel_tick_interval, %s}
          %s]}].
        """.formatted(
        Ports.HOST,
        port(),
        cluster.size() == 1
            ? ""
            : cluster.stream().map(node -> "'" + node + "'").collect(joining(", ")),
        MEMORY_SHARE,
        timeout,
        Math.min(60_000, Math.max(100, timeout / 10)),
        options.users() ? ", {load_definitions, \"" + write("users.json", users()) + "\"}" : "");
  }

  private static String users() {
    String users = Stream.of(User.values())
        .map(user ->
            """
            {"name": "%s", "password": "%s", "tags": "%s"}
            """.formatted(user.login(), user.password(), user == User.ADMIN ? "administrator" : ""))
        .collect(joining(","));
    String permissions = Stream.of(User.values())
        .map(user -> """
            {"user": "%s", "vhost": "/", "configure": "%s", "write": ".*", "read": ".*"}
            """.formatted(user.login(), user == User.RESTRICTED ? "^$" : ".*"))
        .collect(joining(","));
    return """
        {"vhosts": [{"name": "/"}], "users": [%s], "permissions": [%s]}
        """.formatted(users, permissions);
  }

  private String write(String file, String content) {
    return Io.get(() -> Files.writeString(Files.createDirectories(folder).resolve(file), content))
        .toString();
  }

  @Override
  void awaitReady() {
    process().awaitLine("Server startup complete");
    // Some versions log that just before they listen.
    process().awaitLine("started TCP listener");
    ports.keySet().stream().filter(listener -> listener != Listener.PLAIN).forEach(this::openTls);
  }

  /**
   * A configuration file gives all TLS listeners the same certificate and rules, so these are
   * opened by a call.
   */
  private void openTls(Listener listener) {
    Certificates certificates = Certificates.get();
    boolean mutual = listener == Listener.MUTUAL_TLS;
    erlang.evaluate(name, """
        {ok, _} = application:ensure_all_started(ssl),
        Tls = [{cacertfile, "%s"}, {certfile, "%s"}, {verify, %s}, {fail_if_no_peer_cert, %s}],
        ok = rabbit_networking:start_ssl_listener({"%s", %s}, Tls, 1)
        """.formatted(
            certificates.authorityPem(),
            certificates.serverPem(listener),
            mutual ? "verify_peer" : "verify_none",
            mutual,
            Ports.HOST,
            port(listener)));
  }

  /** Nodes that failed to find each other would run on as separate brokers. */
  void requireCluster() {
    erlang.evaluate(name, cluster.size() + " = length(rabbit_nodes:all_running())");
  }

  @Override
  Path data() {
    return folder.resolve("data");
  }

  @Override
  String url(boolean tls, String credentials, List<String> hosts) {
    String login = options.users() || !credentials.isEmpty() ? credentials : "guest:guest@";
    return (tls ? "amqps://" : "amqp://") + login + String.join(",", hosts);
  }

  @Override
  public void block() {
    limitMemory("{absolute, 1}");
  }

  @Override
  public void fill(String address) {
    block();
  }

  @Override
  public void unblock() {
    limitMemory(MEMORY_SHARE);
  }

  @Override
  public void setPolicy(String queue, Map<String, Integer> limits) {
    String definition = limits.entrySet().stream()
        .map(limit -> "{<<\"" + limit.getKey() + "\">>, " + limit.getValue() + "}")
        .collect(Collectors.joining(", "));
    erlang.evaluate(
        name, """
        ok = rabbit_policy:set(
          <<"/">>, <<"%s">>, <<"^%s$">>, [%s], 0, <<"queues">>, <<"rig">>)
        """.formatted(queue, queue.replace(".", "[.]").replace("*", ".*"), definition));
  }

  private void limitMemory(String limit) {
    // Reading the alarms waits until the change has been announced to the connections.
    erlang.evaluate(
        name,
        "ok = vm_memory_monitor:set_vm_memory_high_watermark(" + limit
            + "), rabbit_alarm:get_alarms()");
  }
}
