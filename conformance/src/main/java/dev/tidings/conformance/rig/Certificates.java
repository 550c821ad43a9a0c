package dev.tidings.conformance.rig;

import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Janitor;
import dev.tidings.tck.rig.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway certificate authority and what it has signed, as PKCS12 stores. They are made once
 * for each JVM.
 */
public final class Certificates {
  /** The password of every store and key. */
  public static final String PASSWORD = "store-s3cret";

  private static @Nullable Certificates instance;

  private final Path folder = Janitor.newFolder("certificates");
  private final Path all = folder.resolve("all.p12");

  private Certificates() throws IOException, GeneralSecurityException {
    generate("authority", "-ext", "bc:critical=ca:true");
    generate("stranger", "-ext", "bc:critical=ca:true");
    generate("broker", "-signer", "authority", "-ext", "san=ip:" + Ports.HOST + ",dns:localhost");
    generate("elsewhere", "-signer", "authority", "-ext", "san=dns:elsewhere.invalid");
    generate("client", "-signer", "authority");
    KeyStore keys = load(all);
    for (String alias : List.of("authority", "stranger")) {
      save(alias + "-trust", new KeyStore.TrustedCertificateEntry(keys.getCertificate(alias)));
    }
    Files.writeString(
        authorityPem(), pem("CERTIFICATE", keys.getCertificate("authority").getEncoded()));
    for (String alias : List.of("stranger", "broker", "elsewhere", "client")) {
      var entry = (KeyStore.PrivateKeyEntry) keys.getEntry(alias, protection());
      save(alias, entry);
      Files.writeString(
          folder.resolve(alias + ".pem"),
          pem("CERTIFICATE", entry.getCertificate().getEncoded())
              + pem("PRIVATE KEY", entry.getPrivateKey().getEncoded()));
    }
  }

  /** Returns the certificates that every broker of this JVM uses. */
  public static synchronized Certificates get() {
    if (instance == null) {
      try {
        instance = new Certificates();
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("Cannot make the certificates", e);
      }
    }
    return instance;
  }

  /** Returns a store that trusts the brokers' authority. */
  public Path trustStore() {
    return store("authority-trust");
  }

  /**
   * Returns a store that trusts another authority only, so that the brokers' chain is untrusted.
   */
  public Path strangerTrustStore() {
    return store("stranger-trust");
  }

  /** Returns a store with a client certificate that {@link Listener#MUTUAL_TLS} accepts. */
  public Path clientKeyStore() {
    return store("client");
  }

  /** Returns a store with a client certificate that {@link Listener#MUTUAL_TLS} refuses. */
  public Path strangerKeyStore() {
    return store("stranger");
  }

  /** Returns the authority's certificate as a PEM file. */
  public Path authorityPem() {
    return folder.resolve("authority.pem");
  }

  /** Makes a client's context from these stores. */
  public static SSLContext context(Path trustStore, @Nullable Path keyStore) {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(load(trustStore));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(keyStore == null ? null : load(keyStore), PASSWORD.toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  Path serverKeyStore(Listener listener) {
    return store(serverAlias(listener));
  }

  Path serverPem(Listener listener) {
    return folder.resolve(serverAlias(listener) + ".pem");
  }

  private static String serverAlias(Listener listener) {
    return listener == Listener.WRONG_HOST_TLS ? "elsewhere" : "broker";
  }

  private Path store(String name) {
    return folder.resolve(name + ".p12");
  }

  private void generate(String alias, String... more) {
    List<String> command =
        new ArrayList<>(List.of(ChildJvm.tool("keytool"), "-J-XX:TieredStopAtLevel=1"));
    command.addAll(
        List.of("-genkeypair", "-keyalg", "EC", "-groupname", "secp256r1", "-startdate", "-1d"));
    command.addAll(List.of("-keystore", all.toString(), "-storepass", PASSWORD));
    command.addAll(List.of("-alias", alias, "-dname", "CN=" + alias));
    command.addAll(List.of(more));
    new ChildProcess("keytool", new ProcessBuilder(command)).result();
  }

  private void save(String name, KeyStore.Entry entry)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setEntry(name, entry, entry instanceof KeyStore.PrivateKeyEntry ? protection() : null);
    try (OutputStream file = Files.newOutputStream(store(name))) {
      store.store(file, PASSWORD.toCharArray());
    }
  }

  private static KeyStore load(Path file) throws IOException, GeneralSecurityException {
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  private static KeyStore.PasswordProtection protection() {
    return new KeyStore.PasswordProtection(PASSWORD.toCharArray());
  }

  private static String pem(String label, byte[] content) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
  }
}
