package dev.tidings.contracts;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Contract files in a folder. */
final class FolderSource implements Source {
  static final int ANY_DEPTH = 20;

  private final Path root;
  private final Path listed;
  private final int depth;
  private @Nullable NavigableSet<String> paths;

  /**
   * Any file under {@code root} can be read, while only {@code depth} levels of {@code listed} are
   * listed.
   */
  FolderSource(Path root, Path listed, int depth) {
    this.root = root;
    this.listed = listed;
    this.depth = depth;
  }

  @Override
  public Optional<String> read(String path) {
    try {
      Path file = root.resolve(path);
      return Files.isRegularFile(file)
          ? Optional.of(decode(path, Files.readAllBytes(file)))
          : Optional.empty();
    } catch (InvalidPathException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new ContractException(label(path) + ": cannot be read: " + e);
    }
  }

  @Override
  public synchronized NavigableSet<String> paths() {
    if (paths == null) {
      NavigableSet<String> found = new TreeSet<>();
      try {
        Files.walkFileTree(
            listed, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
              @Override
              public FileVisitResult preVisitDirectory(
                  Path folder, BasicFileAttributes attributes) {
                return Source.isHidden(relative(listed, folder))
                    ? FileVisitResult.SKIP_SUBTREE
                    : FileVisitResult.CONTINUE;
              }

              @Override
              public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && !Source.isHidden(relative(listed, file))) {
                  found.add(relative(root, file));
                }
                return FileVisitResult.CONTINUE;
              }

              @Override
              public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                // In a folder of contracts, skipping one would let its versions go unchecked.
                if (depth == ANY_DEPTH && !Source.isHidden(relative(listed, file))) {
                  throw e;
                }
                return FileVisitResult.CONTINUE;
              }
            });
      } catch (IOException e) {
        throw new ContractException(listed + ": cannot be listed: " + e);
      }
      paths = found;
    }
    return paths;
  }

  @Override
  public String label(String path) {
    return root.resolve(path).toString();
  }

  static String relative(Path folder, Path file) {
    return folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), "/");
  }
}
