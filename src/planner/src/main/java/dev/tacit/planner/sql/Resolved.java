package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.ComparedTypes;
import dev.tacit.planner.algebra.Evaluator;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.OrderStatistic;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import java.util.Map;

/**
 * A query as relational algebra.
 *
 * @param tables the version of each table that it reads
 */
public record Resolved(Block block, List<Column> columns, Map<String, Long> tables) {
  /** Converts the secrets to their columns' types. A bad one fails here, before any request. */
  public List<Secret> bind(List<Secret> secrets) {
    List<Secret> bound = ComparedTypes.in(block.walk()).bind(secrets);
    block
        .walk()
        .filter(part -> part instanceof Expr.Aggregation aggregate && aggregate.kind().percentile())
        .forEach(
            percentile ->
                OrderStatistic.check((Expr.Aggregation) percentile, new Evaluator(bound)));
    return bound;
  }

  /** The encrypted tables that it reads. */
  public List<TableInfo> encrypted() {
    return block.tables().filter(table -> table.encryption() != null).distinct().toList();
  }
}
