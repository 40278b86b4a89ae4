package dev.tacit.planner.scan;

import dev.tacit.planner.scan.outcome.Allowance;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Optimizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * What a step is planned for.
 *
 * @param shapes by name
 * @param logs the same, of the tables whose log is not empty
 * @param rings gives the ring of a name
 */
record ScanContext(
    Map<String, TableShape> shapes,
    Map<String, LogSize> logs,
    Function<String, Ring> rings,
    Optimizer optimizer,
    PathOptions options,
    Allowance allowance) {
  TableShape shape(String table) {
    return Objects.requireNonNull(shapes.get(table));
  }

  LogSize log(TableShape table) {
    return logs.getOrDefault(table.name(), LogSize.NONE);
  }

  Ring ring(TableShape table) {
    return rings.apply(table.encryption().ring());
  }

  Sources sources(Block block) {
    return new Sources(block, this::shape, allowance);
  }

  ScanChooser chooser(Sources sources, int source, List<Expr> where) {
    return new ScanChooser(
        sources,
        source,
        where,
        ring(sources.stored(source).table),
        optimizer,
        options.scanSeconds());
  }

  ScanContext with(Map<String, TableShape> assumed) {
    return new ScanContext(assumed, logs, rings, optimizer, options, allowance);
  }

  ScanContext with(Optimizer other) {
    return new ScanContext(shapes, logs, rings, other, options, allowance);
  }

  ScanContext with(Allowance other) {
    return new ScanContext(shapes, logs, rings, optimizer, options, other);
  }
}
