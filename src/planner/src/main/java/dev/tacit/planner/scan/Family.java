package dev.tacit.planner.scan;

import java.util.function.Function;

/** Secret scalars that the owner computes together. Two families are never equal. */
public final class Family {
  private final Function<Owner, int[]> values;

  Family(Function<Owner, int[]> values) {
    this.values = values;
  }

  public int[] values(Owner owner) {
    return values.apply(owner);
  }
}
