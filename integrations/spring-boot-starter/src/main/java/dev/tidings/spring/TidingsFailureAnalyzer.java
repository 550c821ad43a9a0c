package dev.tidings.spring;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.SetupException;
import dev.tidings.TidingsException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Says why the bus did not start, in place of a stack trace. */
final class TidingsFailureAnalyzer extends AbstractFailureAnalyzer<TidingsException> {
  @Override
  protected @Nullable FailureAnalysis analyze(Throwable failure, TidingsException cause) {
    if (cause instanceof SetupException setup) {
      return new FailureAnalysis(
          "Tidings cannot start:\n\n    - " + String.join("\n    - ", setup.problems()),
          "Correct the settings, annotations or contracts that are named above.",
          cause);
    }
    if (cause instanceof BrokerUnavailableException) {
      return new FailureAnalysis(
          "Tidings cannot use its broker: " + cause.getMessage(),
          "Check that the broker runs, and that tidings.broker.url and the credentials are right."
              + " To wait longer for it, raise tidings.connect.timeout.",
          cause);
    }
    return null;
  }
}
