package dev.tidings.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.cli.broker.BrokerCommand;
import dev.tidings.cli.completion.CompletionCommand;
import dev.tidings.cli.contracts.CheckCommand;
import dev.tidings.cli.contracts.ValidateCommand;
import dev.tidings.cli.deadletters.DeadLettersCommand;
import dev.tidings.cli.groups.GroupsCommand;
import dev.tidings.cli.history.ChannelsCommand;
import dev.tidings.cli.history.ReplayCommand;
import dev.tidings.cli.publish.PublishCommand;
import dev.tidings.cli.registry.AsyncApiCommand;
import dev.tidings.cli.registry.CanDeployCommand;
import dev.tidings.cli.registry.ContractsCommand;
import dev.tidings.cli.registry.DeprecateCommand;
import dev.tidings.cli.registry.RegisterCommand;
import dev.tidings.cli.registry.RegistryCommand;
import dev.tidings.cli.registry.RetireCommand;
import dev.tidings.cli.registry.ServicesCommand;
import dev.tidings.cli.registry.WhoUsesCommand;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Failures;
import dev.tidings.cli.shell.Log;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Times;
import dev.tidings.cli.shell.TopicPattern;
import dev.tidings.cli.tail.TailCommand;
import dev.tidings.contracts.ContractId;
import dev.tidings.tooling.Syntax;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Reads the arguments, runs one {@link Action}, and turns its outcome into an exit code. */
@Command(
    name = "tidings",
    description = "Publish/subscribe with enforced contracts, on Apache Artemis or RabbitMQ.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExit codes: 0 yes, 1 no, 2 a wrong call or unreadable input, 3 out of reach.")
public final class Main {
  private static final List<Class<?>> COMMANDS = List.of(
      BrokerCommand.class,
      PublishCommand.class,
      TailCommand.class,
      ValidateCommand.class,
      CheckCommand.class,
      GroupsCommand.class,
      DeadLettersCommand.class,
      ReplayCommand.class,
      ChannelsCommand.class,
      RegistryCommand.class,
      RegisterCommand.class,
      DeprecateCommand.class,
      RetireCommand.class,
      ContractsCommand.class,
      WhoUsesCommand.class,
      CanDeployCommand.class,
      ServicesCommand.class,
      AsyncApiCommand.class,
      CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show the libraries' logs and stack traces.")
  boolean verbose;

  private Main() {}

  /** Runs a command on the standard streams, and exits. */
  public static void main(String[] args) {
    if (Runtime.version().feature() >= 24) {
      // These JDKs print a warning when Netty loads its native library.
      System.setProperty("io.netty.transport.noNative", "true");
    }
    // System.out would encode by the locale, and hide a closed pipe.
    Terminal terminal = new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err));
    Log.install(terminal);
    System.exit(run(terminal, args));
  }

  /** Runs a command, and gives its exit code. */
  public static int run(Terminal terminal, String... args) {
    terminal.hideSecretsOf(args);
    Main main = new Main();
    try {
      return main.execute(terminal, args).code();
    } catch (IOException | InterruptedException | RuntimeException e) {
      return Failures.report(e, terminal, main.verbose).code();
    }
  }

  private Exit execute(Terminal terminal, String... args) throws IOException, InterruptedException {
    screen(args);
    List<CommandLine> chain = parser(args).parseArgs(args).asCommandLineList();
    CommandLine last = chain.get(chain.size() - 1);
    if (version) {
      terminal.print("tidings "
          + requireNonNullElse(
              Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
      return Exit.YES;
    }
    if (help) {
      last.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(terminal::print);
      return Exit.YES;
    }
    if (verbose) {
      Log.showEverything();
    }
    Object command = last.getCommand();
    if (command instanceof Action action) {
      return action.run(terminal);
    }
    terminal.note(last.getUsageMessage(CommandLine.Help.Ansi.OFF));
    return Exit.WRONG_CALL;
  }

  private static void screen(String... args) {
    String previous = "";
    for (String arg : args) {
      if (arg.contains("\uFFFD")) {
        throw Refusal.wrongCall(
            "an argument has characters that this locale cannot carry; set LC_ALL=C.UTF-8");
      }
      // Taken for a name, it would come back in pieces, password and all, in a spelling hint.
      if (arg.matches("(?s)\\(?\\w+://.*")
          && !previous.matches("--(url|registry|id|reason|override)")) {
        throw Refusal.wrongCall(
            "a URL is out of place; a broker's goes after --url, and a registry's after --registry");
      }
      previous = arg;
    }
  }

  private CommandLine parser(String... args) {
    // Reading a command's annotations is much of the start-up, so only the one named is read.
    List<Class<?>> named = COMMANDS.stream()
        .filter(
            type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
        .toList();
    CommandLine parser = new CommandLine(this);
    (named.isEmpty() || named.contains(CompletionCommand.class) ? COMMANDS : named)
        .forEach(parser::addSubcommand);
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(28)
        .registerConverter(Duration.class, converter(Syntax::parseDuration))
        .registerConverter(Instant.class, converter(text -> Times.parse(text, Instant.now())))
        .registerConverter(LocalDate.class, converter(Times::parseDate))
        .registerConverter(ContractId.class, converter(ContractId::parse))
        .registerConverter(TopicPattern.class, converter(TopicPattern::parse));
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
