package dev.tacit.planner.scan.column;

import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An integer for each row, before any level is assigned. {@link RowGraph} makes each one once. */
public final class RowValue {
  /** Greater than that of any value it is made from. */
  public final int id;

  /** The products on its longest path. With none, it is a sum of stored planes. */
  public final int depth;

  public final Form form;
  private final List<RowValue> operands;

  /** How a value is made. */
  public sealed interface Form {}

  /** A plane. The live plane also stands in for the number one, and is then another value. */
  public record Stored(ScanRequest.Plane plane, boolean asOne) implements Form {}

  /** The sum of each scalar of a family times a value of depth 0. */
  public record Lookup(SecretScalars family, List<RowValue> basis) implements Form {}

  /** A sum with whole coefficients. All its products share one relinearization. */
  public record Sum(Map<Term, Integer> terms) implements Form {}

  /** The sum of each value times a public number. */
  public record Weighed(List<RowValue> values, List<Integer> weights) implements Form {}

  /** A value that no sum takes apart, so that it is made once and its parts are freed soon. */
  public record Whole(RowValue value) implements Form {}

  /** A value, or the product of two. */
  public record Term(RowValue left, @Nullable RowValue right) {}

  RowValue(int id, int depth, Form form) {
    this.id = id;
    this.depth = depth;
    this.form = form;
    this.operands = operandsOf(form);
  }

  public boolean isZero() {
    return form instanceof Sum sum && sum.terms.isEmpty();
  }

  public List<RowValue> operands() {
    return operands;
  }

  private static List<RowValue> operandsOf(Form form) {
    if (form instanceof Lookup lookup) {
      return lookup.basis;
    } else if (form instanceof Weighed weighed) {
      return weighed.values;
    } else if (form instanceof Whole whole) {
      return List.of(whole.value);
    }
    return form instanceof Sum sum
        ? sum.terms.keySet().stream()
            .flatMap(term -> Stream.concat(Stream.of(term.left), Stream.ofNullable(term.right)))
            .toList()
        : List.of();
  }
}
