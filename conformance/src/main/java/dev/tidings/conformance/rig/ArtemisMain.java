package dev.tidings.conformance.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.FileDeploymentManager;
import org.apache.activemq.artemis.core.config.ha.SharedStoreBackupPolicyConfiguration;
import org.apache.activemq.artemis.core.config.ha.SharedStorePrimaryPolicyConfiguration;
import org.apache.activemq.artemis.core.config.impl.FileConfiguration;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.server.impl.ActiveMQServerImpl;
import org.apache.activemq.artemis.core.server.impl.AddressInfo;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerAddressPlugin;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;

/**
 * The Artemis process. Its arguments are a role and the acceptors' URLs. It obeys the lines on its
 * standard input, and prints each once done.
 */
final class ArtemisMain implements ActiveMQServerAddressPlugin {
  enum Role {
    ALONE,
    PRIMARY,
    BACKUP
  }

  static final String READY = "The broker is ready";
  static final String BLOCK = "block";
  static final String FILL = "fill";
  static final String UNBLOCK = "unblock";

  private static final int SMALL_BYTES = 256 * 1024;
  private static final Map<String, AddressFullMessagePolicy> SMALL_ADDRESSES = Map.of(
      "full-block", AddressFullMessagePolicy.BLOCK,
      "full-fail", AddressFullMessagePolicy.FAIL,
      "paged", AddressFullMessagePolicy.PAGE);

  private final ActiveMQServerImpl server;
  private final Set<String> filled = new HashSet<>();

  private ArtemisMain(ActiveMQServerImpl server) {
    this.server = server;
  }

  public static void main(String[] args) {
    try {
      Role role = Role.valueOf(args[0]);
      Configuration configuration = configuration(role);
      for (int i = 1; i < args.length; i++) {
        configuration.addAcceptorConfiguration("acceptor-" + i, args[i]);
      }
      new ArtemisMain(new ActiveMQServerImpl(configuration, users())).run(role);
    } catch (Exception e) {
      // Not through the log, which has no provider on some class paths.
      e.printStackTrace(System.err);
    }
    // The broker's own threads would keep the process alive.
    Runtime.getRuntime().halt(1);
  }

  private static Configuration configuration(Role role) throws Exception {
    FileConfiguration configuration = new FileConfiguration();
    String file = requireNonNull(ArtemisMain.class.getResource("broker.xml")).toString();
    new FileDeploymentManager(file).addDeployable(configuration).readConfiguration();
    if (role == Role.PRIMARY) {
      configuration.setHAPolicyConfiguration(new SharedStorePrimaryPolicyConfiguration()
          .setFailoverOnServerShutdown(true)
          .setWaitForActivation(false));
    } else if (role == Role.BACKUP) {
      configuration.setHAPolicyConfiguration(new SharedStoreBackupPolicyConfiguration()
          .setFailoverOnServerShutdown(true)
          .setAllowFailBack(false));
    }
    return configuration;
  }

  private static ActiveMQJAASSecurityManager users() {
    SecurityConfiguration users = new SecurityConfiguration();
    for (User user : User.values()) {
      users.addUser(user.login(), user.password());
      users.addRole(user.login(), user.login());
    }
    return new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), users);
  }

  private void run(Role role) throws Exception {
    server.registerBrokerPlugin(this);
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    server.start();
    if (role == Role.ALONE && !server.isActive()) {
      throw new IllegalStateException("The broker did not become active");
    }
    System.out.println(READY);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      // A node that stands by has no producers.
      if (server.isActive()) {
        obey(line.split(" ", -1));
      }
      System.out.println(line);
    }
  }

  private void obey(String[] order) {
    if (order[0].equals(FILL)) {
      filled.add(order[1]);
      limit(order[1], AddressFullMessagePolicy.BLOCK, SMALL_BYTES);
      return;
    }
    // A limit that is taken away altogether would never release those that it has blocked.
    filled.forEach(address -> limit(address, AddressFullMessagePolicy.BLOCK, 1 << 30));
    filled.clear();
    // With its disk too full, the broker withholds credit on every address, as on a full one.
    server.getMonitor().setMaxUsage(order[0].equals(BLOCK) ? 0 : 1).tick();
  }

  private void limit(String address, AddressFullMessagePolicy policy, int bytes) {
    AddressSettings settings = new AddressSettings()
        .setAddressFullMessagePolicy(policy)
        .setMaxSizeBytes(bytes)
        .setPageSizeBytes(SMALL_BYTES / 2);
    server.getAddressSettingsRepository().addMatch(address, settings);
  }

  private void stop() {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The wildcards of broker.xml match whole words only, so settings that go by a prefix are added
   * here.
   */
  @Override
  public void beforeAddAddress(AddressInfo address, boolean reload) {
    String name = address.getName().toString();
    SMALL_ADDRESSES.forEach((prefix, policy) -> {
      if (name.startsWith(prefix)) {
        limit(name, policy, SMALL_BYTES);
      }
    });
  }
}
