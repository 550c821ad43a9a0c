package dev.tidings.internal.receive.machine;

import java.util.ArrayList;
import java.util.List;

/** Gathers the effects of a machine's events, and keeps its one timer. */
final class Effects {
  private List<Effect> list = new ArrayList<>();
  private long timer = Long.MAX_VALUE;

  void add(Effect effect) {
    list.add(effect);
  }

  /** Whether a time has come. If not, a tick is arranged for it. */
  boolean isDue(long time, long now) {
    if (time > now && time < timer) {
      timer = time;
      list.add(new Effect.Wake(time));
    }
    return time <= now;
  }

  void tick(long now) {
    timer = now >= timer ? Long.MAX_VALUE : timer;
  }

  List<Effect> take() {
    if (list.isEmpty()) {
      return List.of();
    }
    List<Effect> taken = list;
    list = new ArrayList<>(4);
    return taken;
  }
}
