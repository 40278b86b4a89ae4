package dev.tacit.planner.cube;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of a cube.
 *
 * <p>Where most combinations of key values exist, a group's number is its key's code. Otherwise a
 * list of the combinations would show the client rows that did not match, so groups are numbered at
 * random and each key travels in the reply, multiplied by its group's count.
 */
final class Groups {
  private static final int ALWAYS_DIRECT = 16;

  private final int[] ofCell;
  private final int count;
  private final @Nullable List<BigInteger> hiddenKeys;

  Groups(List<Coded> keys, int cells) {
    int[] found = new int[cells];
    int distinct = 1;
    for (Coded key : keys) {
      Map<Long, Integer> numbers = new HashMap<>();
      for (int cell = 0; cell < cells; cell++) {
        found[cell] =
            numbers.computeIfAbsent(
                (long) found[cell] * key.distinct() + key.identity(cell), pair -> numbers.size());
      }
      distinct = Math.max(1, numbers.size());
      if (distinct > Limits.GROUPS) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "The query has over "
                + Limits.GROUPS
                + " groups before its secret conditions apply. Group by fewer or coarser keys, or"
                + " add a PUBLIC(...) condition.");
      }
    }
    List<BigInteger> codes = new ArrayList<>();
    for (int cell = 0; cell < cells; cell++) {
      if (found[cell] == codes.size()) {
        codes.add(code(keys, cell));
      }
    }

    BigInteger combinations =
        keys.stream()
            .map(key -> ((Domain.Ordered) key.domain()).extent())
            .reduce(BigInteger.ONE, BigInteger::multiply);
    if (combinations.compareTo(
            BigInteger.valueOf(Math.min(Limits.GROUPS, Math.max(ALWAYS_DIRECT, 2 * distinct))))
        <= 0) {
      count = combinations.intValueExact();
      ofCell = Arrays.stream(found).map(group -> codes.get(group).intValueExact()).toArray();
      hiddenKeys = null;
    } else {
      List<Integer> place = new ArrayList<>(IntStream.range(0, distinct).boxed().toList());
      Collections.shuffle(place, new SecureRandom());
      count = distinct;
      ofCell = Arrays.stream(found).map(place::get).toArray();
      hiddenKeys = new ArrayList<>(Collections.nCopies(distinct, BigInteger.ZERO));
      for (int group = 0; group < codes.size(); group++) {
        hiddenKeys.set(place.get(group), codes.get(group));
      }
    }
  }

  private static BigInteger code(List<Coded> keys, int cell) {
    BigInteger code = BigInteger.ZERO;
    for (Coded key : keys) {
      Domain.Ordered domain = (Domain.Ordered) key.domain();
      code =
          code.multiply(domain.extent())
              .add(Objects.requireNonNullElse(key.code(cell), domain.size()));
    }
    return code;
  }

  int count() {
    return count;
  }

  int[] ofCell() {
    return ofCell;
  }

  /** The measure that carries the keys of the given cells, if they are hidden. */
  Optional<Map.Entry<Measure.Role, Sums>> keyMeasure(int[] cells, Sums counts) {
    return Optional.ofNullable(hiddenKeys)
        .map(
            keys ->
                Map.entry(
                    Measure.Role.KEY,
                    Sums.of(
                        cells.length,
                        i -> keys.get(ofCell[cells[i]]).multiply(counts.get(cells[i])))));
  }
}
