package dev.tidings.registry.server.services;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.compatibility.Finding;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.manifest.Manifest.Upcasting;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.server.schemas.Schemas;
import dev.tidings.registry.server.store.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows messages from one service to another, by the rules that a subscriber applies when it
 * runs.
 */
final class Flow {
  private static final int WITNESS_LENGTH = 2_000;

  private final Schemas schemas;
  private final Map<String, ContractInfo> contracts;

  Flow(Schemas schemas, Map<String, ContractInfo> contracts) {
    this.schemas = schemas;
    this.contracts = contracts;
  }

  /** What the receiver could not read of that which the sender publishes. */
  List<Problem> between(Manifest sender, Manifest receiver, @Nullable String environment) {
    List<Problem> problems = new ArrayList<>();
    for (Publication sent : sender.publishes()) {
      if (sent.contract() == null) {
        continue;
      }
      List<Interest> handlers = receiver.subscribes().stream()
          .filter(each -> each.contract() != null && Topics.reaches(sent, each))
          .toList();
      for (Interest handler : handlers) {
        ContractId written = Manifests.id(sent).orElseThrow();
        String lead = receiver.service() + (environment == null ? "" : " (" + environment + ")")
            + " reads " + handler.contract() + ":" + handler.version()
            + (handler.group() == null ? "" : " in the group " + handler.group()) + ", and "
            + sender.service() + " publishes " + written.version() + " on " + sent.topic();
        Optional<List<Upcasting>> path = path(written, handler, receiver);
        if (path.isPresent()) {
          follow(written, path.get(), handler, lead).ifPresent(problems::add);
        } else if (handlers.stream().noneMatch(other -> relieves(other, handler, sent, receiver))) {
          boolean older =
              written.version().compareTo(Manifests.id(handler).orElseThrow().version()) < 0;
          problems.add(Problem.error(
              Kind.NO_UPCASTER,
              written,
              lead + "\n    it has no handler " + (older ? "or @Upcast method " : "") + "for major "
                  + written.version().major() + ", so these messages would become dead letters"));
        }
      }
    }
    return problems.stream()
        .map(problem -> problem.concerning(receiver.service(), environment))
        .toList();
  }

  /**
   * With a handler for each major, each takes its own. That helps only on topics that both have, in
   * one class.
   */
  private static boolean relieves(
      Interest other, Interest handler, Publication sent, Manifest receiver) {
    return Objects.equals(other.group(), handler.group())
        && Objects.equals(other.owner(), handler.owner())
        && path(Manifests.id(sent).orElseThrow(), other, receiver).isPresent()
        && Topics.covers(
            other.topic(), Topics.common(sent.topic(), handler.topic()).orElseThrow());
  }

  /** The upcasters from the written major to the handler's, if they lead there. */
  private static Optional<List<Upcasting>> path(
      ContractId written, Interest handler, Manifest receiver) {
    int goal = Manifests.id(handler).orElseThrow().version().major();
    int reached = written.version().major();
    List<Upcasting> path = new ArrayList<>();
    while (reached < goal) {
      int major = reached;
      Optional<Upcasting> step = receiver.upcasts().stream()
          .filter(each -> each.contract().equals(written.name())
              && Version.parse(each.from()).major() == major
              && Version.parse(each.to()).major() <= goal)
          .findFirst();
      if (step.isEmpty()) {
        break;
      }
      path.add(step.get());
      reached = Version.parse(step.get().to()).major();
    }
    return reached == goal ? Optional.of(path) : Optional.empty();
  }

  private Optional<Problem> follow(
      ContractId written, List<Upcasting> path, Interest handler, String lead) {
    Optional<String> pinned = Optional.ofNullable(contracts.get(written.name()))
        .flatMap(info -> info.settings().versionField());
    ContractId firstReader = path.isEmpty()
        ? Manifests.id(handler).orElseThrow()
        : Manifests.id(written.name(), path.get(0).from());
    if (pinned.isPresent()
        && !pinned.get().equals(handler.versionField())
        && !written.equals(firstReader)) {
      return Optional.of(Problem.error(
          Kind.INCOMPATIBLE,
          written,
          lead + "\n    refused: its contract.properties lacks version-field=" + pinned.get()
              + ", so it accepts no version but its own there"));
    }
    ContractId writer = written;
    for (Upcasting step : path) {
      Optional<Problem> problem = read(
          writer,
          Manifests.id(step.contract(), step.from()),
          lead + ", which passes an upcaster from " + step.from());
      if (problem.isPresent()) {
        return problem;
      }
      writer = Manifests.id(step.contract(), step.to());
    }
    return read(
        writer,
        Manifests.id(handler).orElseThrow(),
        lead + (path.isEmpty() ? "" : ", which is upcast to " + writer.version()));
  }

  private Optional<Problem> read(ContractId written, ContractId read, String lead) {
    if (written.equals(read)) {
      return Optional.empty();
    }
    Optional<ContractInfo> contract = Optional.ofNullable(contracts.get(written.name()));
    Optional<ContractVersion> writer = contract.flatMap(info -> info.find(written.version()));
    Optional<ContractVersion> reader = contract.flatMap(info -> info.find(read.version()));
    if (contract.isEmpty() || writer.isEmpty() || reader.isEmpty()) {
      return Optional.of(Problem.error(
          Kind.UNDECIDED,
          written,
          lead + "\n    undecided: " + (writer.isEmpty() ? written : read) + " is not registered"));
    }
    Finding finding = schemas.canRead(writer.get(), reader.get(), contract.get().settings());
    if (finding.isCompatible()) {
      return Optional.empty();
    }
    return Optional.of(finding
        .witness()
        .map(witness -> Problem.error(
                Kind.INCOMPATIBLE,
                written,
                lead + "\n    refused: " + finding.path() + ": " + finding.reason()
                    + "\n    witness: " + Text.shorten(witness.toString(), WITNESS_LENGTH))
            .shownBy(witness))
        .orElseGet(() ->
            Problem.error(Kind.UNDECIDED, written, lead + "\n    undecided: " + finding.reason())));
  }
}
