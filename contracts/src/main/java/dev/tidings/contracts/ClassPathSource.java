package dev.tidings.contracts;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Contract files under {@code contracts/} in any number of folders and jars. */
final class ClassPathSource implements Source {
  private static final String ROOT = "contracts/";

  private final ClassLoader loader;
  private @Nullable NavigableSet<String> paths;

  ClassPathSource(ClassLoader loader) {
    this.loader = loader;
  }

  @Override
  public Optional<String> read(String path) {
    try {
      String text = null;
      URL first = null;
      for (URL copy : copies(ROOT + path)) {
        String other;
        try (InputStream in = connect(copy).getInputStream()) {
          other = decode(path, in.readAllBytes());
        }
        if (text == null) {
          text = other;
          first = copy;
        } else if (!isSame(text, other)) {
          throw new ContractException(
              label(path) + ": the class path has copies that differ: " + first + " and " + copy);
        }
      }
      return Optional.ofNullable(text);
    } catch (IOException e) {
      throw new ContractException(label(path) + ": cannot be read: " + e);
    }
  }

  private List<URL> copies(String name) throws IOException {
    List<URL> copies = Collections.list(loader.getResources(name));
    // A named module hides a contract's folder from its loader, taking it for a package.
    ModuleLayer layer = ModuleLayer.boot();
    for (ResolvedModule module : layer.configuration().modules()) {
      if (loader.equals(layer.findLoader(module.name()))) {
        try (ModuleReader reader = module.reference().open()) {
          Optional<URI> copy = reader.find(name);
          if (copy.isPresent()) {
            copies.add(copy.get().toURL());
          }
        }
      }
    }
    return copies;
  }

  private static boolean isSame(String text, String other) {
    try {
      return text.lines().toList().equals(other.lines().toList())
          || Json.parse(text).equals(Json.parse(other));
    } catch (Json.Malformed e) {
      return false;
    }
  }

  @Override
  public synchronized NavigableSet<String> paths() {
    if (paths == null) {
      NavigableSet<String> found = new TreeSet<>();
      try {
        for (URL root : Collections.list(loader.getResources(ROOT))) {
          if (root.getProtocol().equals("file")) {
            Path folder = Path.of(root.toURI());
            found.addAll(new FolderSource(folder, folder, FolderSource.ANY_DEPTH).paths());
          } else {
            listJar(root, ROOT, found);
          }
        }
        // A jar with no entries for its folders is found only by a file in it.
        for (URL manifest : Collections.list(loader.getResources(JarFile.MANIFEST_NAME))) {
          listJar(manifest, JarFile.MANIFEST_NAME, found);
        }
      } catch (IOException | URISyntaxException e) {
        throw new ContractException("cannot list " + ROOT + " on the class path: " + e);
      }
      paths = found;
    }
    return paths;
  }

  private static void listJar(URL member, String name, Set<String> found) throws IOException {
    if (connect(member) instanceof JarURLConnection connection) {
      String entry = Objects.requireNonNullElse(connection.getEntryName(), name);
      String prefix = entry.substring(0, Math.max(0, entry.length() - name.length())) + ROOT;
      try (JarFile jar = connection.getJarFile()) {
        jar.stream()
            .filter(file -> !file.isDirectory() && file.getName().startsWith(prefix))
            .map(file -> file.getName().substring(prefix.length()))
            .filter(path -> !Source.isHidden(path))
            .forEach(found::add);
      }
    }
  }

  /** The JDK's cache would keep a jar open for good, and serve it stale after a rebuild. */
  private static URLConnection connect(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setUseCaches(false);
    return connection;
  }

  @Override
  public String label(String path) {
    return ROOT + path;
  }
}
