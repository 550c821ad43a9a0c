package dev.tidings.conformance.faults;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * A way to disturb a run: a failure, or an event of an ordinary day. A run takes the kinds in turn,
 * so the three that take longest come last, and it has one fewer of each.
 */
enum Fault {
  /** A lone broker is started again. A cluster has to recover without the node. */
  KILL_BROKER {
    @Override
    void inject(Deployment deployment, Random random) {
      // The node that the clients use. On Artemis that is the active one.
      FaultProxy busiest =
          Collections.max(deployment.proxies, Comparator.comparingInt(FaultProxy::connections));
      TestBroker node = deployment.nodes.get(deployment.proxies.indexOf(busiest));
      node.kill();
      if (!deployment.options.cluster()) {
        node.start();
      }
    }

    @Override
    void restore(Deployment deployment) {
      deployment.nodes.stream().filter(node -> !node.isRunning()).forEach(TestBroker::start);
    }
  },

  KILL_SUBSCRIBER {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment
          .subscribers
          .remove(random.nextInt(deployment.subscribers.size()))
          .kill();
      deployment.startSubscriber();
    }

    @Override
    void restore(Deployment deployment) {
      deployment.awaitReady();
    }
  },

  KILL_PUBLISHER {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment.killPublisher();
      deployment.startPublisher();
    }
  },

  /** Every connection is reset. */
  CUT {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment.proxies.forEach(FaultProxy::cut);
    }
  },

  /** A memory alarm, or a full address, first with the subscribers paused and then with them. */
  FILL {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment.subscribers.forEach(subscriber -> subscriber.send(SubscriberMain.PAUSE));
      deployment.nodes.forEach(node -> node.fill(Numbered.CHANNEL));
      Deployment.sleep(Duration.ofMillis(random.nextInt(1000, 2000)));
      deployment.subscribers.forEach(subscriber -> subscriber.send(SubscriberMain.RESUME));
      Deployment.sleep(Duration.ofMillis(random.nextInt(200, 1000)));
      deployment.nodes.forEach(TestBroker::unblock);
    }
  },

  /** A rolling restart: each subscriber, and then the publisher, is replaced and gets SIGTERM. */
  RESTART {
    @Override
    void inject(Deployment deployment, Random random) {
      for (ChildProcess old : List.copyOf(deployment.subscribers)) {
        deployment.startSubscriber();
        deployment.awaitReady();
        deployment.stopSubscriber(old);
      }
      deployment.stopPublisher();
      deployment.startPublisher();
    }
  },

  /** The subscribers pause one after the other, and resume in the same order, three times. */
  PAUSE {
    @Override
    void inject(Deployment deployment, Random random) {
      for (int round = 0; round < 3; round++) {
        for (String command : List.of(SubscriberMain.PAUSE, SubscriberMain.RESUME)) {
          for (ChildProcess subscriber : deployment.subscribers) {
            subscriber.send(command);
            Deployment.sleep(Duration.ofMillis(random.nextInt(20, 500)));
          }
        }
      }
    }
  },

  /** Ten other services in turn listen to the channel for a moment, on each node, and leave. */
  LISTENERS {
    @Override
    void inject(Deployment deployment, Random random) {
      for (int i = 0; i < 10; i++) {
        try (Tidings bus = deployment.operator(i).connect()) {
          Subscription listener = bus.topic(Numbered.TOPIC, Numbered.class).listen(message -> {});
          Deployment.sleep(Duration.ofMillis(random.nextInt(20, 300)));
          // The others leave it to the bus.
          if (random.nextBoolean()) {
            listener.close();
          }
        }
      }
    }
  },

  /** One instance's handlers take a second for each message, until it has to give some back. */
  SLOW_HANDLER {
    @Override
    void inject(Deployment deployment, Random random) {
      List<ChildProcess> subscribers = deployment.subscribers;
      deployment.controls.slowDown(
          subscribers.get(random.nextInt(subscribers.size())).pid());
      Deployment.sleep(Duration.ofSeconds(6));
      deployment.controls.speedUp();
    }
  },

  /** Every connection falls silent for good, and both ends have to notice. */
  FREEZE {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment.proxies.forEach(FaultProxy::freeze);
    }

    @Override
    void restore(Deployment deployment) {
      deployment.proxies.forEach(FaultProxy::cutFrozen);
    }
  },

  /**
   * The ordered group's active instance gets SIGSTOP. It gets SIGCONT only when the broker has
   * given up on it and the other instance has caught up, so that all it still holds is out of date.
   */
  SUSPEND {
    @Override
    void inject(Deployment deployment, Random random) {
      // With as many handlers running as there can be, none is just starting. So we know exactly
      // which calls cannot be stopped.
      Controls controls = deployment.controls;
      controls.blockActiveInstance();
      deployment.await(SubscriberMain.ORDERED_CONCURRENCY, controls::blockedCalls);
      // More messages arrive, for it to hold.
      Deployment.sleep(Duration.ofSeconds(1));
      deployment.signalSubscriber(controls.blockedPid(), "STOP");
    }

    @Override
    void restore(Deployment deployment) {
      long pid = deployment.controls.blockedPid();
      deployment.controls.unblock();
      deployment.signalSubscriber(pid, "CONT");
      // Time to do harm, before the next fault can kill it.
      Deployment.sleep(Duration.ofSeconds(2));
    }
  },

  /** An outage downstream: every handler call fails, for longer than health may stay UP. */
  OUTAGE {
    @Override
    void inject(Deployment deployment, Random random) {
      deployment.controls.outage(true);
      Deployment.sleep(Duration.ofSeconds(6));
      deployment.controls.outage(false);
    }
  };

  /** Whether no process or connection fails, so that no message may repeat. */
  boolean isClean() {
    return switch (this) {
      case RESTART, PAUSE, LISTENERS, SLOW_HANDLER, OUTAGE -> true;
      case KILL_BROKER, KILL_SUBSCRIBER, KILL_PUBLISHER, CUT, FILL, FREEZE, SUSPEND -> false;
    };
  }

  /** Causes the fault, and returns at the moment from which recovery is timed. */
  abstract void inject(Deployment deployment, Random random);

  /** Makes the deployment whole for the next fault, once the run has recovered. */
  void restore(Deployment deployment) {}
}
