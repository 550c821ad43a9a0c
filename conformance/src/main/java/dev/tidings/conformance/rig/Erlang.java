package dev.tidings.conformance.rig;

import static org.awaitility.Awaitility.await;

import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Io;
import dev.tidings.tck.rig.Ports;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The installed RabbitMQ and its Erlang, set apart from any other use of them on the machine: with
 * a port mapper, a cookie and a home folder of their own.
 */
final class Erlang {
  private static final String SERVER = "rabbitmq-server";

  private final List<Path> path = new ArrayList<>();
  private final Path server;
  private final Path home;
  private final int mapperPort = Ports.free();

  Erlang(Site site) {
    Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of)
        .forEach(path::add);
    Path program = Optional.ofNullable(System.getenv("RABBITMQ_SERVER"))
        .map(Path::of)
        .orElseGet(() -> find(SERVER))
        .toAbsolutePath();
    Path prefix = program.resolveSibling("..").normalize();
    path.add(0, prefix.resolve("bin"));
    // Not every package links all of Erlang's programs into a folder on the path.
    path.add(Io.get(() -> find("erl").toRealPath()).resolveSibling("."));
    // The packages' wrappers change to the service's user or folder, so look behind them.
    server = Stream.of("lib/rabbitmq/sbin", "lib/rabbitmq/bin")
        .map(folder -> prefix.resolve(folder).resolve(SERVER))
        .filter(Files::isExecutable)
        .findFirst()
        .orElse(program);

    home = site.folder;
    Io.run(() -> Files.setPosixFilePermissions(
        Files.writeString(home.resolve(".erlang.cookie"), UUID.randomUUID().toString()),
        PosixFilePermissions.fromString("r--------")));
    site.services.add(new ChildProcess("epmd", command(find("epmd").toString())));
    await("epmd")
        .pollInterval(Duration.ofMillis(10))
        .atMost(ChildProcess.PATIENCE)
        .until(() -> Ports.isOpen(mapperPort));
  }

  ProcessBuilder server() {
    return command(server.toString());
  }

  /** Evaluates expressions inside a node; {@code rabbitmqctl} would take a second to start. */
  void evaluate(String node, String expressions) {
    ChildProcess call = new ChildProcess(
        "erl_call", command(find("erl_call").toString(), "-sname", node, "-R", "-e"));
    call.send(expressions + ", done.");
    call.closeInput();
    String result = call.result();
    if (!result.equals("{ok, done}")) {
      throw new IllegalStateException(node + " answered " + expressions + " with " + result);
    }
  }

  private ProcessBuilder command(String... command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("RABBITMQ_") || name.startsWith("ERL_"));
    environment.put(
        "PATH", path.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    environment.put("HOME", home.toString());
    environment.put("ERL_EPMD_ADDRESS", Ports.HOST);
    environment.put("ERL_EPMD_PORT", Integer.toString(mapperPort));
    environment.put("ERL_CRASH_DUMP_SECONDS", "0");
    // These also reach the short-lived node that RabbitMQ starts as it boots.
    environment.put(
        "ERL_AFLAGS",
        "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none");
    return builder;
  }

  private Path find(String program) {
    return path.stream()
        .map(folder -> folder.resolve(program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Cannot find " + program
            + ". Run scripts/test, which installs RabbitMQ, or set RABBITMQ_SERVER to the path of "
            + SERVER + "."));
  }
}
