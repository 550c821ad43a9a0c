package dev.tidings.internal.receive;

import dev.tidings.spi.Received;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tap's unacknowledged jobs in order of arrival, so that a run of finished ones takes a single
 * acknowledgement.
 */
final class Acks {
  record Run(List<Received> oldest, List<Received> others) {}

  private final Set<Job> unacknowledged = new LinkedHashSet<>();
  private final List<Job> finished = new ArrayList<>();

  void arrived(Job job) {
    unacknowledged.add(job);
  }

  /** Notes a finished job, and gives how many now wait for their acknowledgement. */
  int finished(Job job) {
    finished.add(job);
    return finished.size();
  }

  int held() {
    return unacknowledged.size();
  }

  List<Job> waiting() {
    return unacknowledged.stream().filter(job -> job.state == Job.State.WAITING).toList();
  }

  /** Takes what can be acknowledged now, or gives null. */
  @Nullable
  Run take() {
    if (finished.isEmpty()) {
      return null;
    }
    Run run = new Run(new ArrayList<>(finished.size()), new ArrayList<>());
    for (Iterator<Job> jobs = unacknowledged.iterator(); jobs.hasNext(); jobs.remove()) {
      Job job = jobs.next();
      if (job.state != Job.State.DONE) {
        break;
      }
      run.oldest().add(job.received);
    }
    for (Job job : finished) {
      if (unacknowledged.remove(job)) {
        run.others().add(job.received);
      }
    }
    finished.clear();
    return run;
  }
}
