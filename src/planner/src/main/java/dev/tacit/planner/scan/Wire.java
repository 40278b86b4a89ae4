package dev.tacit.planner.scan;

import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An integer for each row, before any level is assigned. {@link Graph} makes each one once. */
final class Wire {
  /** Greater than that of any wire it is made from. */
  final int id;

  /** The products on its longest path. With none, it is a sum of stored planes. */
  final int depth;

  final Form form;
  private final List<Wire> operands;

  sealed interface Form {}

  /** A plane. The live plane also stands in for the number one, and is then another wire. */
  record Stored(ScanRequest.Plane plane, boolean asOne) implements Form {}

  /** The sum of each scalar of a family times a wire of depth 0. */
  record Lookup(Family family, List<Wire> basis) implements Form {}

  /** A sum with whole coefficients. All its products share one relinearization. */
  record Sum(Map<Term, Integer> terms) implements Form {}

  /** The sum of each wire times a public number. */
  record Weighed(List<Wire> wires, List<Integer> weights) implements Form {}

  /** A wire that no sum takes apart, so that it is made once and its parts are freed soon. */
  record Whole(Wire wire) implements Form {}

  /** A wire, or the product of two. */
  record Term(Wire left, @Nullable Wire right) {}

  Wire(int id, int depth, Form form) {
    this.id = id;
    this.depth = depth;
    this.form = form;
    this.operands = operandsOf(form);
  }

  boolean isZero() {
    return form instanceof Sum sum && sum.terms.isEmpty();
  }

  List<Wire> operands() {
    return operands;
  }

  private static List<Wire> operandsOf(Form form) {
    if (form instanceof Lookup lookup) {
      return lookup.basis;
    } else if (form instanceof Weighed weighed) {
      return weighed.wires;
    } else if (form instanceof Whole whole) {
      return List.of(whole.wire);
    }
    return form instanceof Sum sum
        ? sum.terms.keySet().stream()
            .flatMap(term -> Stream.concat(Stream.of(term.left), Stream.ofNullable(term.right)))
            .toList()
        : List.of();
  }
}
