package dev.tidings.conformance.metrics;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.simple.SimpleServiceProvider;
import org.slf4j.spi.MDCAdapter;

/** Gives a child JVM's logger an MDC, and prints that before each line. */
public final class MdcLogging extends SimpleServiceProvider {
  /** The JVM option that selects it. */
  public static final String OPTION = "-Dslf4j.provider=" + MdcLogging.class.getName();

  private final MDCAdapter context = new BasicMDCAdapter();

  @Override
  public void initialize() {
    super.initialize();
    System.setErr(new PrintStream(System.err, true) {
      @Override
      public void println(String line) {
        Map<String, String> entries = requireNonNullElse(context.getCopyOfContextMap(), Map.of());
        super.println(new TreeMap<>(entries) + " " + line);
      }
    });
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return context;
  }
}
