package dev.tacit.planner.cube;

import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column of cells while it is read: each cell holds the number of a distinct value. */
final class Interned {
  private final DataType type;
  private final Map<@Nullable Object, Integer> numbers = new HashMap<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private int[] cells = new int[16];
  private int size;

  Interned(DataType type) {
    this.type = type;
  }

  void append(@Nullable Object given) {
    Object value = given instanceof BigDecimal number ? canonical(number) : given;
    Integer number = numbers.get(value);
    if (number == null) {
      number = values.size();
      numbers.put(value, number);
      values.add(value);
    }
    if (size == cells.length) {
      cells = Arrays.copyOf(cells, size + size / 2);
    }
    cells[size++] = number;
  }

  /** Arithmetic in Java can spell one number in several ways. */
  private BigDecimal canonical(BigDecimal number) {
    return type.precision() > DataType.MAX_PRECISION
        ? number.stripTrailingZeros()
        : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  DataType type() {
    return type;
  }

  List<@Nullable Object> distinct() {
    return values;
  }

  int[] cells() {
    return Arrays.copyOf(cells, size);
  }
}
