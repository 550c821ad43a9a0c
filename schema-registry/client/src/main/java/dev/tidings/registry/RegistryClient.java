package dev.tidings.registry;

import static dev.tidings.registry.Transport.query;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.manifest.Manifest;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Calls a schema registry. It is immutable, and threads may share it. Every call blocks, and fails
 * with one of the three kinds of {@link RegistryException}. Where a method takes an environment,
 * null means all of them.
 *
 * <pre>{@code
 * RegistryClient registry = RegistryClient.at("http://localhost:8081").withToken(token);
 * registry.register(Contracts.inFolder(Path.of("contracts")));
 * }</pre>
 */
public final class RegistryClient {
  private static final String JSON_LINES = "application/x-ndjson";

  private final Transport transport;

  private RegistryClient(Transport transport) {
    this.transport = transport;
  }

  /** A client with no token, whose calls may take two minutes. Nothing is contacted yet. */
  public static RegistryClient at(String url) {
    return new RegistryClient(Transport.to(url, Duration.ofMinutes(2)));
  }

  /** The same, from a URI. */
  public static RegistryClient at(URI url) {
    return at(url.toString());
  }

  /** The same with a token, or with none if it is null or blank. */
  public RegistryClient withToken(@Nullable String token) {
    return new RegistryClient(transport.withToken(token));
  }

  /** The same with another limit on the time of each call. */
  public RegistryClient withTimeout(Duration timeout) {
    return new RegistryClient(transport.withTimeout(timeout));
  }

  /**
   * Registers every version of every contract, or none. Doing it again changes nothing.
   *
   * @throws ContractException if a file is wrong
   * @throws RegistryException.Refused if a version is incompatible, or registered with other
   *     content
   */
  public Registered register(Contracts contracts) {
    return register(Registration.of(contracts));
  }

  /** The same, for some of the contracts, with an override, or as a dry run. */
  public Registered register(Registration registration) {
    return transport.call("POST", "/registrations", registration, Registered.class);
  }

  /** Every contract, by name. */
  public List<ContractInfo> contracts() {
    return list("/contracts", ContractInfo[].class);
  }

  /** One contract, with its versions. */
  public ContractInfo contract(String name) {
    return transport.call("GET", path(name), null, ContractInfo.class);
  }

  /** One version. */
  public ContractVersion version(ContractId id) {
    return transport.call("GET", path(id), null, ContractVersion.class);
  }

  /** A version's schema, the files that it refers to, and its contract's settings. */
  public ContractFiles fetch(ContractId id) {
    return transport.call("GET", path(id) + "/files", null, ContractFiles.class);
  }

  /**
   * The files of several versions, as one folder.
   *
   * @throws ContractException if they were registered with different copies of a shared file
   */
  public ContractFiles fetch(Collection<ContractId> ids) {
    return ids.stream().map(this::fetch).reduce(new ContractFiles(Map.of()), ContractFiles::and);
  }

  /** Deprecates a version, or changes its deprecation. */
  public ContractVersion deprecate(ContractId id, Deprecation deprecation) {
    return transport.call("PUT", path(id) + "/deprecation", deprecation, ContractVersion.class);
  }

  /** Makes a deprecated or retired version active again. */
  public ContractVersion undeprecate(ContractId id) {
    return transport.call("DELETE", path(id) + "/deprecation", null, ContractVersion.class);
  }

  /**
   * Retires a version.
   *
   * @throws RegistryException.Refused if it is not deprecated, or services still depend on it
   */
  public ContractVersion retire(ContractId id) {
    return transport.call("PUT", path(id) + "/retirement", null, ContractVersion.class);
  }

  /**
   * The uses of a contract, given as {@code name}, or of one version, given as
   * {@code name:version}.
   */
  public List<Usage> whoUses(String contract, @Nullable String environment) {
    String[] parts = contract.split(":", 2);
    return list(
        query(
            path(parts[0]) + "/users",
            "version",
            parts.length > 1 ? parts[1] : null,
            "environment",
            environment),
        Usage[].class);
  }

  /**
   * Checks a manifest against the services of an environment. A no is an answer, not an exception.
   */
  public DeployCheck canDeploy(Manifest manifest, @Nullable String environment) {
    return transport.call(
        "POST", query("/can-deploy", "environment", environment), manifest, DeployCheck.class);
  }

  /**
   * Checks only the versions that a manifest names, as a build does. Publishing a retired version
   * blocks, and so does a schema that is not the registered one. A version that is deprecated, or
   * not registered yet, is a warning.
   */
  public List<Problem> checkVersions(Manifest manifest) {
    return List.of(transport.call("POST", "/version-checks", manifest, Problem[].class));
  }

  /**
   * Records that a service is deployed, for one that does not report itself. Gives what
   * {@link #checkVersions} would.
   */
  public List<Problem> report(Manifest manifest, String environment) {
    return report(new Report(environment, manifest, null, false)).problems();
  }

  /** Reports one instance of a service. */
  public Report.Reply report(Report report) {
    return transport.call("POST", "/reports", report, Report.Reply.class);
  }

  /** What is deployed, by service and environment. */
  public List<Deployment> services(@Nullable String environment) {
    return list(query("/services", "environment", environment), Deployment[].class);
  }

  /**
   * Forgets a service, and gives what was removed. If it still runs, its next heartbeat brings it
   * back.
   */
  public List<Deployment> removeService(String service, @Nullable String environment) {
    return List.of(transport.call(
        "DELETE",
        query("/services", "service", service, "environment", environment),
        null,
        Deployment[].class));
  }

  /**
   * Reads the audit log, newest first.
   *
   * @param subject a contract, {@code name:version} or service; null for all
   * @param before only entries with a lower id, for the next page; null for the newest
   * @param limit from 1 to 1,000
   */
  public List<AuditEntry> audit(@Nullable String subject, @Nullable Long before, int limit) {
    return list(
        query("/audit", "subject", subject, "before", before, "limit", limit), AuditEntry[].class);
  }

  /** An AsyncAPI 3 document of one service, or of the whole system if the service is null. */
  public JsonNode asyncApi(@Nullable String service, @Nullable String environment) {
    return transport.call(
        "GET",
        query("/asyncapi", "service", service, "environment", environment),
        null,
        JsonNode.class);
  }

  /**
   * Writes everything that the registry holds, as JSON Lines. Nothing is written unless all of it
   * arrived.
   */
  public void export(OutputStream out) throws IOException {
    out.write(transport.send("GET", "/export", JSON_LINES, BodyPublishers.noBody()));
  }

  /**
   * Loads an export, all or nothing, and gives the entry that records it.
   *
   * @throws RegistryException.Refused if the registry has contracts already
   */
  public AuditEntry importFrom(Path export) throws IOException {
    return RegistryJson.mapper()
        .readValue(
            transport.send("POST", "/import", JSON_LINES, BodyPublishers.ofFile(export)),
            AuditEntry.class);
  }

  private <T> List<T> list(String path, Class<T[]> type) {
    return List.of(transport.call("GET", path, null, type));
  }

  private static String path(String name) {
    if (!ContractId.isName(name)) {
      throw new RegistryException.WrongCall(
          400,
          "'" + name
              + "' is not a contract name, which is dotted words of letters, digits, '_' and '-'");
    }
    return "/contracts/" + name;
  }

  private static String path(ContractId id) {
    return path(id.name()) + "/versions/" + id.version();
  }
}
