package dev.tacit.sql.split;

import dev.tacit.protocol.table.Column;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.optimizer.Optimized;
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
 * @param tables the version of each public table that it reads
 * @param fallback what to run if the service finds a test too wide
 * @param optimized the plan that was split, and the rules that fired up to the steps
 * @param noisy the columns that have noise in them. After the columns, the finish gives the two
 *     ends of each one's interval
 */
public record Query(
    List<Step> steps,
    List<ComputedSecret> feeds,
    Block finish,
    Map<String, Long> tables,
    List<Column> columns,
    @Nullable Supplier<Query> fallback,
    Optimized optimized,
    List<Integer> noisy) {
  /** The feed of a secret's number, unless that is a constant of the statement. */
  public Optional<ComputedSecret> feed(int secret) {
    return secret < 0 ? Optional.of(feeds.get(~secret)) : Optional.empty();
  }

  /** Whether the answer has a LIMIT. */
  public boolean limited() {
    return finish.from() instanceof Block.Sorted sorted && sorted.order().limit() != null;
  }
}
