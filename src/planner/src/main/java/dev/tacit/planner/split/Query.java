package dev.tacit.planner.split;

import dev.tacit.planner.algebra.ComparedTypes;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.sql.Stage;
import dev.tacit.protocol.table.Column;
import java.util.List;
import java.util.Map;

/**
 * A statement as steps for the service and a finish for the client. It holds no secret, so it
 * serves every statement of one shape.
 *
 * @param keys the query's group keys, from those of the steps
 * @param aggregates the query's aggregates, from the parts
 * @param encrypted whether its tables are
 */
public record Query(
    List<Step> steps,
    Map<String, Long> tables,
    List<Expr> keys,
    List<Expr> aggregates,
    List<Stage> stages,
    List<Column> columns,
    ComparedTypes comparedTypes,
    boolean encrypted) {

  /** Converts the secrets to their columns' types. A bad one fails here, before any request. */
  public List<Secret> bind(List<Secret> secrets) {
    return comparedTypes.bind(secrets);
  }
}
