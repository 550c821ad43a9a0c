package dev.tidings.contracts.compatibility;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on values of one JSON type, with negation pushed down to the atoms. {@link Logic}
 * makes each formula once, so they are compared by identity.
 */
abstract sealed class Formula {
  /** The order of creation, which makes every search repeatable. */
  final int id;

  /** Remembered by {@link Logic#not(Formula)}. */
  @Nullable
  Formula negation;

  private Formula(int id) {
    this.id = id;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int hashCode() {
    return id * 0x9E3779B1;
  }

  /** An atom, or its negation. */
  static final class Literal extends Formula {
    final Atom atom;
    final boolean positive;

    Literal(int id, Atom atom, boolean positive) {
      super(id);
      this.atom = atom;
      this.positive = positive;
    }
  }

  /** All of the parts, or else any of them. */
  static final class Junction extends Formula {
    final boolean all;
    final List<Formula> parts;

    Junction(int id, boolean all, List<Formula> parts) {
      super(id);
      this.all = all;
      this.parts = parts;
    }
  }
}
