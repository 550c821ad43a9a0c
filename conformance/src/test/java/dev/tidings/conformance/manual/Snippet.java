package dev.tidings.conformance.manual;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.SimpleJavaFileObject;

/**
 * A Java block as a source file. One that starts with a package or an import is a whole file. Any
 * other is a fragment, which is set into a subclass of {@link Assumed}.
 */
final class Snippet extends SimpleJavaFileObject {
  private static final Pattern WHOLE_FILE =
      Pattern.compile("(?ms)\\A(?:package|import) .*?^public (?:class|record|interface) (\\w+)");
  private static final Pattern DECLARATION =
      Pattern.compile("@|(public|static|class|record|interface|enum|void) ");
  private static final List<String> IMPORTED = List.of(
      "dev.tidings",
      "dev.tidings.contracts",
      "dev.tidings.contracts.compatibility",
      "dev.tidings.jdbc",
      "dev.tidings.micrometer",
      "dev.tidings.registry",
      "java.math",
      "java.nio.file",
      "java.sql",
      "java.time",
      "java.util",
      "java.util.concurrent");

  private final String source;

  private Snippet(String type, String source) {
    super(URI.create("manual:/" + type + ".java"), Kind.SOURCE);
    this.source = source;
  }

  static Snippet of(String block) {
    Matcher file = WHOLE_FILE.matcher(block);
    return file.find() ? new Snippet(file.group(1), block) : new Snippet("Fragment", wrap(block));
  }

  private static String wrap(String fragment) {
    StringBuilder members = new StringBuilder();
    StringBuilder statements = new StringBuilder();
    StringBuilder part = statements;
    for (String line :
        fragment.replace("{ ... }", "{}").replace("-> ...", "-> {}").lines().toList()) {
      // A line that is indented, or closes a bracket, goes with the one before it.
      if (line.matches("[@\\w].*")) {
        part = DECLARATION.matcher(line).lookingAt() ? members : statements;
      }
      part.append(line).append('\n');
    }
    // The empty class takes an annotation that a fragment shows by itself.
    return """
        package %s;
        %s
        abstract class Fragment extends Assumed {
        %s
        class Annotated {}
        void run() throws Exception {
        %s
        }
        }
        """.formatted(
            Assumed.class.getPackageName(),
            IMPORTED.stream().map(name -> "import " + name + ".*;").collect(joining()),
            members,
            statements);
  }

  @Override
  public String getCharContent(boolean ignoreEncodingErrors) {
    return source;
  }
}
