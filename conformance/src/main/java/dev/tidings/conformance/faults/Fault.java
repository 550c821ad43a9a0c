package dev.tidings.conformance.faults;

import dev.tidings.conformance.rig.FaultProxy;
import dev.tidings.conformance.rig.TestBroker;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Random;

/** A way to break a run. Each returns at the moment from which recovery is timed. */
enum Fault {
  /** A lone broker is started again. A cluster has to recover without the node. */
  KILL_BROKER {
    @Override
    void strike(Plant plant, Random random) {
      // The node that the clients use. On Artemis that is the active one.
      FaultProxy busiest =
          Collections.max(plant.proxies, Comparator.comparingInt(FaultProxy::connections));
      TestBroker node = plant.nodes.get(plant.proxies.indexOf(busiest));
      node.kill();
      if (!plant.plan.cluster()) {
        node.start();
      }
    }

    @Override
    void tidy(Plant plant) {
      plant.nodes.stream().filter(node -> !node.isRunning()).forEach(TestBroker::start);
    }
  },

  KILL_SUBSCRIBER {
    @Override
    void strike(Plant plant, Random random) {
      plant.subscribers.remove(random.nextInt(plant.subscribers.size())).kill();
      plant.startSubscriber();
    }

    @Override
    void tidy(Plant plant) {
      plant.awaitReady();
    }
  },

  KILL_PUBLISHER {
    @Override
    void strike(Plant plant, Random random) {
      plant.killPublisher();
      plant.startPublisher();
    }
  },

  /** Every connection is reset. */
  CUT {
    @Override
    void strike(Plant plant, Random random) {
      plant.proxies.forEach(FaultProxy::cut);
    }
  },

  /** Every connection falls silent for good, and both ends have to notice. */
  FREEZE {
    @Override
    void strike(Plant plant, Random random) {
      plant.proxies.forEach(FaultProxy::freeze);
    }

    @Override
    void tidy(Plant plant) {
      plant.proxies.forEach(FaultProxy::cutFrozen);
    }
  },

  /** A memory alarm, or a full address, first with the subscribers paused and then with them. */
  FILL {
    @Override
    void strike(Plant plant, Random random) {
      plant.subscribers.forEach(subscriber -> subscriber.send(SubscriberMain.PAUSE));
      plant.nodes.forEach(node -> node.fill(Numbered.CHANNEL));
      Plant.pass(Duration.ofMillis(random.nextInt(1000, 2000)));
      plant.subscribers.forEach(subscriber -> subscriber.send(SubscriberMain.RESUME));
      Plant.pass(Duration.ofMillis(random.nextInt(200, 1000)));
      plant.nodes.forEach(TestBroker::unblock);
    }
  };

  abstract void strike(Plant plant, Random random);

  /** Makes the plant whole for the next fault, once the run has recovered. */
  void tidy(Plant plant) {}
}
