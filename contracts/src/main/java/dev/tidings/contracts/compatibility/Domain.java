package dev.tidings.contracts.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A set of JSON values in normal form: one formula for each {@link Kind}. */
record Domain(List<Formula> formulas) {
  static final List<Kind> KINDS = List.of(Kind.values());
  static final Domain ANY = of(kind -> Logic.TRUE);
  static final Domain NONE = of(kind -> Logic.FALSE);

  static Domain of(Function<Kind, Formula> formula) {
    List<Formula> formulas = new ArrayList<>(KINDS.size());
    for (Kind kind : KINDS) {
      formulas.add(formula.apply(kind));
    }
    return new Domain(formulas);
  }

  /** The values of this kind that meet the formula, and no others. */
  static Domain only(Kind kind, Formula formula) {
    return of(other -> other == kind ? formula : Logic.FALSE);
  }

  /** The values of this kind that meet the formula, and all values of other kinds. */
  static Domain when(Kind kind, Formula formula) {
    return of(other -> other == kind ? formula : Logic.TRUE);
  }

  @SuppressWarnings("EnumOrdinal") // The list is made in the order of the enum.
  Formula get(Kind kind) {
    return formulas.get(kind.ordinal());
  }

  Domain withObjects(Formula objects) {
    return of(kind -> kind == Kind.OBJECT ? objects : get(kind));
  }

  boolean isAny() {
    return equals(ANY);
  }

  boolean isNone() {
    return equals(NONE);
  }
}
