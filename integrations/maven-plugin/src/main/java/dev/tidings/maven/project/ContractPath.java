package dev.tidings.maven.project;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * A class path on which a folder of sources stands for {@code contracts/}. The copies among the
 * compiled classes will not do, since they come after code is generated, and stay after their
 * source is deleted.
 */
final class ContractPath extends URLClassLoader {
  private static final String ROOT = "contracts/";

  private final Path folder;

  ContractPath(Path folder, URL[] libraries) {
    super(libraries, null);
    this.folder = folder;
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> found = new ArrayList<>();
    if (name.startsWith(ROOT)) {
      File own = new File(folder.toFile(), name.substring(ROOT.length()));
      if (own.exists()) {
        found.add(own.toURI().toURL());
      }
    }
    found.addAll(Collections.list(super.getResources(name)));
    return Collections.enumeration(found);
  }
}
