package dev.tidings.tck.evolution;

import dev.tidings.Contract;
import dev.tidings.Upcast;

/** One contract through its versions. */
final class Parcels {
  private Parcels() {}

  enum Carrier {
    POST,
    COURIER
  }

  @Contract(name = "evolution.parcel", version = "1.0")
  record V1(String id, int kilos, Carrier carrier) {}

  @Contract(name = "evolution.parcel", version = "1.1")
  record V1WithNote(String id, int kilos, Carrier carrier, String note) {}

  @Contract(name = "evolution.parcel", version = "2.0")
  record V2(String id, int grams) {}

  @Contract(name = "evolution.parcel", version = "3.0")
  record V3(String code, int grams) {}

  static final class Upcasts {
    @Upcast
    V2 toGrams(V1 old) {
      if (old.kilos() < 0) {
        throw new IllegalArgumentException("negative weight");
      }
      return new V2(old.id(), old.kilos() * 1000);
    }

    @Upcast
    static V3 toCode(V2 old) {
      return new V3(old.id(), old.grams());
    }
  }
}
