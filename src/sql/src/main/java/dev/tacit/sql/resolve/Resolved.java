package dev.tacit.sql.resolve;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.ComparedTypes;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.TypeLeaks;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.type.SessionZone;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * A query as relational algebra.
 *
 * @param tables the version of each table that it reads
 * @param normalized the plan from which the block was made
 */
public record Resolved(
    Block block, List<Column> columns, Map<String, Long> tables, Optimized normalized) {
  /** Converts the secrets to their columns' types. A bad one fails here, before any request. */
  public List<Secret> bind(List<Secret> secrets) {
    TypeLeaks.refuse(block);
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

  /** A view's definition means the same in every session, so its zone is UTC. */
  public static Resolved ofView(String definition, Snapshot snapshot) {
    return SessionZone.within(ZoneOffset.UTC, () -> Parsed.view(definition).resolve(snapshot));
  }
}
