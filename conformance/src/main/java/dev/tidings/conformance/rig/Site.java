package dev.tidings.conformance.rig;

import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.Janitor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the nodes of one cluster share. It is cleared away when the last of them closes. */
final class Site {
  final Path folder = Janitor.newFolder("broker");
  final List<TestBroker> nodes = new ArrayList<>();
  final List<ChildProcess> services = new ArrayList<>();

  synchronized void leave(TestBroker node) {
    if (nodes.remove(node) && nodes.isEmpty()) {
      services.forEach(ChildProcess::kill);
      Janitor.delete(folder);
    }
  }
}
