package dev.tidings.conformance.rig;

import static org.awaitility.Awaitility.await;

import dev.tidings.conformance.rig.ArtemisMain.Role;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** Runs {@link ArtemisMain}. */
final class ArtemisBroker extends TestBroker {
  private final Path data;
  private final Role role;

  private ArtemisBroker(Site site, Options options, Role role) {
    super(BrokerKind.ARTEMIS, options, site);
    this.data = site.folder.resolve("data");
    this.role = role;
  }

  static List<ArtemisBroker> nodes(Site site, Options options, int count) {
    List<Role> roles = count == 1 ? List.of(Role.ALONE) : List.of(Role.PRIMARY, Role.BACKUP);
    return roles.stream().map(role -> new ArtemisBroker(site, options, role)).toList();
  }

  @Override
  ChildProcess newProcess() {
    ChildJvm jvm = ChildJvm.of(ArtemisMain.class)
        .options(
            "-Xmx" + options.heapMegabytes() + "m",
            "-XX:+UseParallelGC",
            "-XX:+ExitOnOutOfMemoryError",
            // Netty 4.2 gives up Unsafe on JDK 25, and Artemis then cannot load its journal.
            "-Dio.netty.noUnsafe=false",
            "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=info",
            "-Dorg.slf4j.simpleLogger.log.org.apache.activemq=info",
            "-Dorg.slf4j.simpleLogger.log.org.apache.activemq.audit=off",
            "-Drig.data=" + data,
            "-Drig.users=" + options.users())
        .args(role.name());
    ports.forEach((listener, port) -> jvm.args("tcp://" + Ports.HOST + ":" + port
        + "?protocols=CORE,AMQP,OPENWIRE;tcpSendBufferSize=1048576;tcpReceiveBufferSize=1048576"
        + tls(listener)));
    return jvm.start();
  }

  private static String tls(Listener listener) {
    if (listener == Listener.PLAIN) {
      return "";
    }
    Certificates certificates = Certificates.get();
    return ";sslEnabled=true;needClientAuth=" + (listener == Listener.MUTUAL_TLS)
        + ";keyStoreType=PKCS12;keyStorePath=" + certificates.serverKeyStore(listener)
        + ";keyStorePassword=" + Certificates.PASSWORD
        + ";trustStoreType=PKCS12;trustStorePath=" + certificates.trustStore()
        + ";trustStorePassword=" + Certificates.PASSWORD;
  }

  @Override
  void awaitReady() {
    process().awaitLine(ArtemisMain.READY);
    if (role != Role.ALONE) {
      // A node of a pair activates in the background, and only if the other does not hold the
      // store.
      await()
          .atMost(ChildProcess.PATIENCE)
          .until(() -> site.nodes.stream().anyMatch(n -> Ports.isOpen(n.port())));
    }
  }

  @Override
  Path data() {
    return data;
  }

  @Override
  String url(boolean tls, String credentials, List<String> hosts) {
    String list =
        hosts.stream().map(host -> "tcp://" + credentials + host).collect(Collectors.joining(","));
    return (hosts.size() == 1 ? list : "(" + list + ")") + (tls ? "?sslEnabled=true" : "");
  }

  @Override
  public void block() {
    order(ArtemisMain.BLOCK);
  }

  @Override
  public void fill(String address) {
    order(ArtemisMain.FILL + " " + address);
  }

  @Override
  public void unblock() {
    order(ArtemisMain.UNBLOCK);
  }

  private void order(String command) {
    String line = command + " " + UUID.randomUUID();
    process().send(line);
    process().awaitLine(line);
  }
}
