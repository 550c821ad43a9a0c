package dev.tidings.tooling;

import dev.tidings.Contract;
import dev.tidings.SetupException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.handler.SubscriberReader;
import dev.tidings.internal.inventory.Inventory;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.settings.Placeholders;
import dev.tidings.manifest.Manifest;
import java.lang.reflect.Method;
import java.util.Collection;

/** Reads publishers and subscribers from their classes, without running any of them. */
public final class Declarations {
  private Declarations() {}

  /**
   * Describes a service from its classes. Those that declare nothing are ignored.
   *
   * @throws SetupException with every mistake that a bus would find in them
   */
  public static Manifest describe(
      String service, Collection<Class<?>> classes, Contracts contracts) {
    return Inventory.describe(service, classes, contracts);
  }

  /**
   * Returns whether a class is a subscriber or has upcasters.
   *
   * @throws LinkageError if its methods name a class that is missing
   */
  public static boolean canSubscribe(Class<?> type) {
    return SubscriberReader.concerns(type);
  }

  /**
   * Returns the contract that an annotation names, as a build sees it.
   *
   * @throws IllegalArgumentException if it is malformed, or has a placeholder that nothing resolves
   */
  public static ContractId idOf(Contract contract) {
    return PayloadTypes.idOf(contract, Placeholders.system());
  }

  /** Names a method as the problems of a {@link SetupException} do. */
  public static String nameOf(Method method) {
    return Mistakes.describe(method);
  }
}
