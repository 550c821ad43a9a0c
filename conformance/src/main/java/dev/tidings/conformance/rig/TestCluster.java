package dev.tidings.conformance.rig;

import dev.tidings.tck.rig.Ports;
import java.util.List;

/**
 * Three RabbitMQ nodes, or an Artemis primary with a backup on a shared store. Kill and start them
 * through {@link #node}. An Artemis node that comes back stands by for the other; a RabbitMQ node
 * needs a running peer.
 */
public final class TestCluster implements AutoCloseable {
  private final List<TestBroker> nodes;

  private TestCluster(List<TestBroker> nodes) {
    this.nodes = List.copyOf(nodes);
  }

  static TestCluster start(BrokerKind kind, Options options, int size) {
    Site site = new Site();
    site.nodes.addAll(
        switch (kind) {
          case ARTEMIS -> ArtemisBroker.nodes(site, options, size);
          case RABBITMQ -> RabbitBroker.nodes(site, options, size);
        });
    TestCluster cluster = new TestCluster(site.nodes);
    try {
      if (kind == BrokerKind.ARTEMIS) {
        // In turn, so that the primary is the first to lock the store.
        cluster.nodes.forEach(TestBroker::start);
      } else {
        cluster.nodes.forEach(TestBroker::launch);
        cluster.nodes.forEach(TestBroker::awaitReady);
        ((RabbitBroker) cluster.node(0)).requireCluster();
      }
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** Returns which broker this is. */
  public BrokerKind kind() {
    return node(0).kind();
  }

  /** Returns all nodes, running or not. */
  public List<TestBroker> nodes() {
    return nodes;
  }

  /** Returns a node, counted from 0. On Artemis, the first is the primary. */
  public TestBroker node(int index) {
    return nodes.get(index);
  }

  /** Returns the nodes that take connections now. On Artemis that is one at most. */
  public List<TestBroker> serving() {
    return nodes.stream().filter(node -> Ports.isOpen(node.port())).toList();
  }

  /** Returns the URL that lists every node. */
  public String url() {
    return node(0).urlThrough(nodes.stream().mapToInt(TestBroker::port).toArray());
  }

  /** Kills every node and deletes the data. */
  @Override
  public void close() {
    nodes.forEach(TestBroker::close);
  }
}
