package dev.tacit.planner.scan.column;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/**
 * What some scans add up over the live rows: result i is the product of the masks and of the cell
 * at position i of the axes. The owner can also work it out on a few rows in the clear, and so take
 * those out of the service's totals.
 */
public final class Products {
  private final List<RowValue> masks;
  private final List<List<AxisEntry>> axes;

  /** Each after its operands. */
  private final Supplier<List<RowValue>> values = Suppliers.memoize(this::reachable);

  /** Takes one row's share of a result. */
  public interface Sink {
    void put(int row, int result, long value);
  }

  /** Some rows, by their planes, and the secret scalars of the scans. */
  public record Inputs(
      int rows,
      Function<ScanRequest.Plane, int[]> planes,
      Function<SecretScalars, int[]> scalars,
      long modulus) {}

  public Products(List<RowValue> masks, List<List<AxisEntry>> axes) {
    this.masks = masks;
    this.axes = axes;
  }

  private List<RowValue> reachable() {
    Iterable<RowValue> roots =
        Iterables.concat(masks, FluentIterable.concat(axes).transformAndConcat(AxisEntry::factors));
    return Streams.stream(Traverser.<RowValue>forGraph(RowValue::operands).breadthFirst(roots))
        .sorted(Comparator.comparingInt(value -> value.id))
        .toList();
  }

  /** About the multiplications for each row. */
  public long operations() {
    return values.get().stream().mapToLong(value -> 1 + value.operands().size()).sum()
        + axes.stream().mapToLong(List::size).sum();
  }

  /** Gives each share that is not zero, modulo the plaintext modulus. */
  public void evaluate(Inputs inputs, Sink sink) {
    Map<RowValue, int[]> known = new HashMap<>();
    values.get().forEach(value -> known.put(value, evaluate(value.form, known, inputs)));
    List<List<int[]>> cells =
        axes.stream()
            .map(
                axis ->
                    axis.stream().map(entry -> product(entry.factors(), known, inputs)).toList())
            .toList();
    int[] passing = product(masks, known, inputs);
    for (int row = 0; row < inputs.rows; row++) {
      spread(cells, row, 0, passing[row], inputs.modulus, sink);
    }
  }

  private static void spread(
      List<List<int[]>> cells, int row, int result, long value, long modulus, Sink sink) {
    if (value != 0 && cells.isEmpty()) {
      sink.put(row, result, value);
    } else if (value != 0) {
      List<int[]> axis = cells.get(0);
      List<List<int[]>> rest = cells.subList(1, cells.size());
      for (int i = 0; i < axis.size(); i++) {
        spread(
            rest, row, result * axis.size() + i, value * axis.get(i)[row] % modulus, modulus, sink);
      }
    }
  }

  private static int[] product(List<RowValue> factors, Map<RowValue, int[]> known, Inputs inputs) {
    int[] product = new int[inputs.rows];
    Arrays.fill(product, 1);
    for (RowValue factor : factors) {
      int[] values = requireNonNull(known.get(factor));
      Arrays.setAll(product, row -> (int) ((long) product[row] * values[row] % inputs.modulus));
    }
    return product;
  }

  private static int[] evaluate(RowValue.Form form, Map<RowValue, int[]> known, Inputs inputs) {
    int[] sum = new int[inputs.rows];
    ObjLongConsumer<List<RowValue>> add =
        (factors, weight) -> {
          int[] term =
              factors.size() == 1
                  ? requireNonNull(known.get(factors.get(0)))
                  : product(factors, known, inputs);
          Arrays.setAll(
              sum, row -> (int) Math.floorMod(sum[row] + weight * term[row], inputs.modulus));
        };
    if (form instanceof RowValue.Stored stored) {
      return inputs.planes.apply(stored.plane());
    } else if (form instanceof RowValue.Whole whole) {
      return requireNonNull(known.get(whole.value()));
    } else if (form instanceof RowValue.Lookup lookup) {
      int[] scalars = inputs.scalars.apply(lookup.family());
      for (int i = 0; i < Math.min(scalars.length, lookup.basis().size()); i++) {
        add.accept(List.of(lookup.basis().get(i)), scalars[i]);
      }
    } else if (form instanceof RowValue.Weighed weighed) {
      for (int i = 0; i < weighed.values().size(); i++) {
        add.accept(List.of(weighed.values().get(i)), weighed.weights().get(i));
      }
    } else {
      ((RowValue.Sum) form)
          .terms()
          .forEach(
              (term, count) ->
                  add.accept(
                      term.right() == null
                          ? List.of(term.left())
                          : List.of(term.left(), term.right()),
                      count));
    }
    return sum;
  }
}
