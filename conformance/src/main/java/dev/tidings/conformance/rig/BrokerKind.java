package dev.tidings.conformance.rig;

/** The brokers that Tidings runs on. Each method returns once what it started takes connections. */
public enum BrokerKind {
  /**
   * Apache Artemis, from the class path, with the address settings of its distribution. Addresses
   * whose names start with {@code full-block} or {@code full-fail} hold 256 KiB and then block or
   * refuse producers; those that start with {@code paged} page to disk from that size.
   */
  ARTEMIS,
  /**
   * RabbitMQ: the program that the variable {@code RABBITMQ_SERVER} names, or else the one on the
   * {@code PATH}.
   */
  RABBITMQ;

  /** Starts an empty stock broker. */
  public TestBroker start() {
    return start(Options.defaults());
  }

  /** Starts an empty broker. */
  public TestBroker start(Options options) {
    return TestCluster.start(this, options, 1).node(0);
  }

  /** Starts three RabbitMQ nodes, or an Artemis primary and its backup. */
  public TestCluster startCluster() {
    return startCluster(Options.defaults());
  }

  /** Starts three RabbitMQ nodes, or an Artemis primary and its backup. */
  public TestCluster startCluster(Options options) {
    return TestCluster.start(this, options, this == ARTEMIS ? 2 : 3);
  }
}
