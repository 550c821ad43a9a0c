package dev.tidings.cli.shell;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.PublishException;
import dev.tidings.SetupException;
import dev.tidings.TidingsException;
import dev.tidings.contracts.ContractException;
import dev.tidings.registry.RegistryException;
import dev.tidings.spi.BrokerException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what each exception means to the user. */
public final class Failures {
  private Failures() {}

  /** Prints a failure, with its stack trace only if it is asked for, and gives its exit code. */
  public static Exit report(Throwable error, Terminal terminal, boolean verbose) {
    terminal.note("error: " + (verbose ? Log.stackTrace(error) : message(error)));
    return exit(error);
  }

  /** Gives the exit code that a failure calls for. */
  public static Exit exit(Throwable error) {
    if (error instanceof Refusal refusal) {
      return refusal.exit();
    }
    if (error instanceof PublishException) {
      return error.getCause() instanceof BrokerException cause && cause.isRefusal()
          ? Exit.NO
          : Exit.UNREACHABLE;
    }
    if (error instanceof RegistryException.WrongCall) {
      return Exit.WRONG_CALL;
    }
    if (error instanceof BrokerUnavailableException
        || error instanceof RegistryException.Unreachable) {
      return Exit.UNREACHABLE;
    }
    return error instanceof TidingsException && !(error instanceof SetupException)
        ? Exit.NO
        : Exit.WRONG_CALL;
  }

  private static String message(Throwable error) {
    if (error instanceof ParameterException wrong) {
      return describe(wrong) + "\nSee: "
          + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    }
    boolean expected = error instanceof Refusal
        || error instanceof TidingsException
        || error instanceof ContractException
        || error instanceof IllegalArgumentException
        || error instanceof IOException;
    return expected
        ? String.valueOf(error.getMessage())
        : error + "\nRun it with --verbose to see where.";
  }

  private static String describe(ParameterException wrong) {
    if (!(wrong instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return String.valueOf(wrong.getMessage());
    }
    // What follows an unknown option may be a password.
    String first = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
    List<String> near = unmatched.getSuggestions();
    return (unmatched.isUnknownOption() ? "unknown option '" : "unexpected argument '") + first
        + "'" + (near.isEmpty() ? "" : "; did you mean " + String.join(" or ", near) + "?");
  }
}
