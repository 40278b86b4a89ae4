package dev.tacit.sdk.finish;

import dev.tacit.protocol.table.Identity;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates local blocks: those that read only the rows of steps. That gives the answer, and the
 * feeds of later steps.
 *
 * <p>Rows are pushed, so a table that is read whole passes through once. It holds groups, what it
 * must sort, and the smaller sides of joins.
 */
public final class Finisher {
  final Evaluator evaluator;
  final Evaluator constants;
  final Budget budget;
  final Sources sources;
  final CurrentRows current = new CurrentRows();
  private final Subqueries subqueries = new Subqueries(this);
  private final IdentityHashMap<Block, Join> joins = new IdentityHashMap<>();

  /** Takes rows for as long as it returns true. */
  interface Sink {
    boolean take(List<@Nullable Object> row);
  }

  /**
   * {@code steps} gives the rows of a step by its number, or of a stored table by that of its
   * source.
   */
  public Finisher(
      IntFunction<Secret> secrets,
      IntFunction<Iterable<List<@Nullable Object>>> steps,
      Activity activity) {
    this.evaluator = new Evaluator(secrets, this::resolve);
    this.constants = new Evaluator(secrets);
    this.budget = new Budget(activity);
    this.sources = new Sources(this, secrets, steps);
  }

  public @Nullable Object value(Expr expression) {
    return evaluator.evaluate(expression, List.of());
  }

  /** The value while a source's row is {@code row}. */
  public @Nullable Object value(Expr expression, int source, List<@Nullable Object> row) {
    current.swap(source, row);
    return value(expression);
  }

  public List<List<@Nullable Object>> rows(Block block) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    forEach(block, row -> Budget.add(row, rows));
    return rows;
  }

  /** Gives each row as soon as it is known. */
  public void forEach(Block block, Consumer<List<@Nullable Object>> consumer) {
    push(
        block,
        row -> {
          consumer.accept(row);
          return true;
        });
  }

  /** Returns false if the sink wanted no more. */
  boolean push(Block block, Sink sink) {
    return joins.computeIfAbsent(block, key -> new Join(key, this)).push(sink);
  }

  /** The {@link Identity} of several values, for the current rows. */
  @Nullable Object identity(List<Expr> values) {
    return values.size() == 1
        ? Identity.of(value(values.get(0)))
        : Identity.ofAll(evaluator.evaluateAll(values, List.of()));
  }

  private @Nullable Object resolve(Expr expression) {
    return expression instanceof Expr.ColumnRef column
        ? current.value(column)
        : subqueries.value((Expr.Subquery) expression);
  }
}
