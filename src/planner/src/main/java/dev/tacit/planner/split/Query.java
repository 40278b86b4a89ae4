package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.ComparedTypes;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.protocol.table.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement as steps for the service and a finish for the client. It holds no secret, so it
 * serves every statement of one shape.
 *
 * @param steps in an order in which each one's feeds read only earlier ones
 * @param finish the answer, from the rows of the steps
 * @param encrypted whether its tables are
 * @param fallback what to run if the service finds a test too wide
 */
public record Query(
    List<Step> steps,
    List<Feed> feeds,
    Block finish,
    Map<String, Long> tables,
    List<Column> columns,
    ComparedTypes comparedTypes,
    boolean encrypted,
    @Nullable Supplier<Query> fallback) {
  /** Converts the secrets to their columns' types. A bad one fails here, before any request. */
  public List<Secret> bind(List<Secret> secrets) {
    return comparedTypes.bind(secrets);
  }

  /** The feed that a step's comparison reads, unless it reads a constant of the statement. */
  public Optional<Feed> feed(Expr.Match match) {
    return match.secret() < 0 ? Optional.of(feeds.get(~match.secret())) : Optional.empty();
  }

  /** Whether the answer has a LIMIT. */
  public boolean limited() {
    return finish.from() instanceof Block.Sorted sorted && sorted.order().limit() != null;
  }
}
