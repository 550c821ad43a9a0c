package dev.tidings.cli.shell;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Where the libraries' logs go: nowhere, since a command reports its own failure, until one that
 * runs for long asks for them. They quote messages, so they pass through the {@link Terminal}.
 */
public final class Log implements SLF4JServiceProvider {
  private static final Map<String, Level> SHOWN = new ConcurrentHashMap<>();
  private static volatile Consumer<String> sink = line -> {};
  private static volatile boolean verbose;

  private final IMarkerFactory markers = new BasicMarkerFactory();
  private final MDCAdapter context = new NOPMDCAdapter();

  /** Makes the one that SLF4J asks for. */
  public Log() {}

  /** Takes over this process's logging. It must come before the first logger. */
  public static void install(Terminal terminal) {
    System.setProperty("slf4j.provider", Log.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
    sink = terminal::note;
  }

  /** From now on shows what a package logs at this level or above, without stack traces. */
  public static void show(String packageName, Level level) {
    SHOWN.put(packageName, level);
  }

  /** From now on shows everything but debugging, with stack traces. */
  public static void showEverything() {
    verbose = true;
    show("", Level.INFO);
  }

  static String stackTrace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return Named::new;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return context;
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  private static final class Named extends LegacyAbstractLogger {
    Named(String name) {
      this.name = name;
    }

    private boolean shows(Level level) {
      return !SHOWN.isEmpty()
          && SHOWN.entrySet().stream()
              .anyMatch(shown -> name.startsWith(shown.getKey())
                  && level.toInt() >= shown.getValue().toInt());
    }

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return false;
    }

    @Override
    public boolean isInfoEnabled() {
      return shows(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
      return shows(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
      return shows(Level.ERROR);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] arguments,
        @Nullable Throwable error) {
      sink.accept((level == Level.INFO ? "" : "warning: ")
          + MessageFormatter.basicArrayFormat(pattern, arguments)
          + (verbose && error != null ? "\n" + stackTrace(error) : ""));
    }
  }
}
