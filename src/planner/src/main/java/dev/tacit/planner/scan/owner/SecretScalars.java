package dev.tacit.planner.scan.owner;

import java.util.function.Consumer;
import java.util.function.Function;

/** Secret scalars that the owner computes together. Two families are never equal. */
public final class SecretScalars {
  private final Function<Owner, int[]> values;

  private final Consumer<Owner> check;

  public SecretScalars(Function<Owner, int[]> values) {
    this(values, owner -> {});
  }

  public SecretScalars(Function<Owner, int[]> values, Consumer<Owner> check) {
    this.values = values;
    this.check = check;
  }

  /**
   * Refuses stored ranges that the circuit cannot take. It reads no secret, so it can come first.
   */
  public void check(Owner owner) {
    check.accept(owner);
  }

  public int[] values(Owner owner) {
    return values.apply(owner);
  }
}
