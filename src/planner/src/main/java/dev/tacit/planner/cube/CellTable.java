package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of an owner's cube: distinct combinations of some columns, each with a count of rows
 * and other totals.
 */
public final class CellTable {
  /** A column with up to this many values has a domain of just those. */
  public static final int EXACT_DOMAIN = 1 << 18;

  private final List<Coded> columns;
  private final List<Sums> measures;
  private final int count;

  /** Classes of cells, numbered from 0, and one cell of each. */
  @SuppressWarnings("ArrayRecordComponent") // Millions of cells, and never compared.
  public record Classes(int[] ofCell, int[] members) {}

  /** Takes cells in any order, and adds up those of one combination. */
  public static final class Builder {
    private final List<Interned> columns;
    private final List<Sums> measures;
    private int count;

    public Builder(List<DataType> types, List<Integer> scales) {
      this.columns = types.stream().map(Interned::new).toList();
      this.measures = scales.stream().map(Sums::new).toList();
    }

    public void add(List<@Nullable Object> values, List<BigDecimal> totals) {
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).append(values.get(i));
      }
      for (int i = 0; i < measures.size(); i++) {
        measures.get(i).append(totals.get(i));
      }
      count++;
    }

    public CellTable build() {
      return new CellTable(columns, measures, count).merged();
    }
  }

  CellTable(List<Interned> columns, List<Sums> measures, int count) {
    this(
        count,
        columns.stream().map(column -> Domains.exact(column, EXACT_DOMAIN)).toList(),
        measures);
  }

  private CellTable(int count, List<Coded> columns, List<Sums> measures) {
    this.count = count;
    this.columns = columns;
    this.measures = measures;
  }

  public int count() {
    return count;
  }

  public List<Coded> columns() {
    return columns;
  }

  /** The first counts rows. */
  public List<Sums> measures() {
    return measures;
  }

  /** With one cell for each combination that has a row. */
  CellTable merged() {
    Classes same = classes(IntStream.range(0, columns.size()).boxed().toList());
    int all = same.members.length;
    Sums rows = measures.get(0).byClass(same.ofCell, all);
    int[] kept = IntStream.range(0, all).filter(one -> rows.get(one).signum() != 0).toArray();
    int[] place = new int[all];
    Arrays.fill(place, -1);
    IntStream.range(0, kept.length).forEach(i -> place[kept[i]] = i);
    int[] classes = Arrays.stream(same.ofCell).map(one -> place[one]).toArray();
    int[] members = Arrays.stream(kept).map(one -> same.members[one]).toArray();
    return new CellTable(
        kept.length,
        columns.stream().map(column -> column.select(members)).toList(),
        measures.stream().map(sums -> sums.byClass(classes, kept.length)).toList());
  }

  /** Those on which the columns agree. */
  public Classes classes(List<Integer> agreeing) {
    long[] keys = new long[count];
    long span = 1;
    for (int index : agreeing) {
      Coded column = columns.get(index);
      int radix = Math.max(1, column.identities());
      span = (span > Long.MAX_VALUE / radix ? rank(keys) : span) * radix;
      Arrays.setAll(keys, cell -> keys[cell] * radix + column.identity(cell));
    }
    int[] members = new int[rank(keys)];
    int[] ofCell = Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
    IntStream.range(0, count).forEach(cell -> members[ofCell[cell]] = cell);
    return new Classes(ofCell, members);
  }

  /** Replaces each key by its place among the distinct ones, and returns how many those are. */
  private static int rank(long[] keys) {
    long[] sorted = keys.clone();
    Arrays.parallelSort(sorted);
    int found = 0;
    for (long key : sorted) {
      if (found == 0 || sorted[found - 1] != key) {
        sorted[found++] = key;
      }
    }
    int distinct = found;
    Arrays.parallelSetAll(keys, cell -> Arrays.binarySearch(sorted, 0, distinct, keys[cell]));
    Deadline.check();
    return distinct;
  }
}
