package dev.tacit.planner.scan;

import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Optimizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * What a step is planned for.
 *
 * @param shapes by name
 * @param rings gives the ring of a name
 * @param listed the sources whose rows are to be fetched. One that is still scanned is a rollup,
 *     for which that is no choice
 * @param givenRows the row cap if the user gave one, and otherwise 0
 */
record ScanContext(
    Map<String, TableShape> shapes,
    Function<String, Ring> rings,
    Optimizer optimizer,
    Set<Integer> listed,
    int givenRows) {
  TableShape shape(String table) {
    return Objects.requireNonNull(shapes.get(table));
  }

  Ring ring(TableShape table) {
    return rings.apply(table.encryption().ring());
  }

  ScanChooser chooser(Sources sources, int source, List<Expr> where) {
    return new ScanChooser(sources, source, where, ring(sources.stored(source).table), optimizer);
  }

  ScanContext with(Map<String, TableShape> assumed, Optimizer other) {
    return new ScanContext(assumed, rings, other, listed, givenRows);
  }
}
