package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.planner.split.Query;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Encryption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Plans a query on encrypted tables, or refuses it with the statement that would let it run. */
public final class ScanPlanner {
  private ScanPlanner() {}

  /**
   * The aggregates of each step.
   *
   * @param shapes by the names in the query
   * @param rings gives the ring of a name
   */
  public static List<List<Aggregate>> plan(
      Query query, Map<String, TableShape> shapes, Function<String, Ring> rings) {
    Map<String, TableShape> assumed = new TreeMap<>(shapes);
    while (true) {
      try {
        List<List<Aggregate>> steps =
            query.steps().stream()
                .map(
                    step ->
                        new StepPlanner(
                                step.block(),
                                name -> requireNonNull(assumed.get(name)),
                                table -> rings.apply(table.encryption().ring()))
                            .plan())
                .toList();
        if (!assumed.equals(shapes)) {
          throw deepen(
              assumed.values().stream()
                  .filter(table -> !table.equals(shapes.get(table.name())))
                  .toList(),
              shapes);
        }
        ScanLimits.require(
            steps.stream()
                .flatMap(List::stream)
                .flatMap(Aggregate::scans)
                .mapToDouble(Scan::cpuSeconds)
                .sum(),
            Limits.CPU_SECONDS,
            "seconds of CPU");
        return steps;
      } catch (Contraction.TooDeep e) {
        // Planning on with a deeper table finds the depth that really is enough, noise included.
        assumed.put(e.table, deeper(requireNonNull(assumed.get(e.table)), e.atLeast, rings));
      }
    }
  }

  private static TableShape deeper(TableShape table, int depth, Function<String, Ring> rings) {
    Ring ring =
        TableRings.find(TableRings.security(rings.apply(table.encryption().ring())), depth)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The query needs depth "
                            + depth
                            + " or more on "
                            + table.name()
                            + ", which no parameters of its security have. Use fewer or narrower"
                            + " conditions and factors."));
    return new TableShape(
        table.name(),
        table.rows(),
        new Encryption(table.encryption().keyId(), ring.name(), depth),
        table.columns());
  }

  private static TacitException deepen(List<TableShape> needed, Map<String, TableShape> actual) {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        needed.stream()
                .map(
                    table ->
                        "The query needs depth "
                            + table.encryption().depth()
                            + ", and "
                            + table.name()
                            + " has depth "
                            + requireNonNull(actual.get(table.name())).encryption().depth()
                            + ". ")
                .collect(Collectors.joining())
            + "Run: "
            + needed.stream()
                .map(
                    table ->
                        "ALTER TABLE "
                            + SqlWriter.name(table.name())
                            + " SET (depth = "
                            + table.encryption().depth()
                            + ")")
                .collect(Collectors.joining("; ")));
  }
}
