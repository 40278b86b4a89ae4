package dev.tacit.planner.scan.owner;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Secret;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What only the client knows. A plan is made without it, so no circuit can depend on it; the plan's
 * functions get one to make the scalars and to weigh the results.
 */
public final class Owner {
  private final Function<ColumnRef, Codebook> codebooks;
  private final IntFunction<Secret> secrets;
  private final Map<SignedCondition, List<BigInteger>> edges;
  private final Map<Expr, @Nullable Object> row;
  private final List<BigInteger> prefixes;

  public Owner(Function<ColumnRef, Codebook> codebooks, IntFunction<Secret> secrets) {
    this(codebooks, secrets, new HashMap<>(), Map.of(), List.of());
  }

  private Owner(
      Function<ColumnRef, Codebook> codebooks,
      IntFunction<Secret> secrets,
      Map<SignedCondition, List<BigInteger>> edges,
      Map<Expr, @Nullable Object> row,
      List<BigInteger> prefixes) {
    this.codebooks = codebooks;
    this.secrets = secrets;
    this.edges = edges;
    this.row = row;
    this.prefixes = prefixes;
  }

  public Codebook codebook(ColumnRef column) {
    return codebooks.apply(column);
  }

  public Secret secret(int number) {
    return secrets.apply(number);
  }

  /** Those of a claim's {@link Runs}, which take a pass over a dictionary to find. */
  public List<BigInteger> edges(SignedCondition claim, Supplier<List<BigInteger>> find) {
    return edges.computeIfAbsent(claim, key -> find.get());
  }

  /** With the digits that a descent has chosen so far, for each group. */
  public Owner withPrefixes(List<BigInteger> chosen) {
    return new Owner(codebooks, secrets, edges, row, chosen);
  }

  public BigInteger prefix(int group) {
    return prefixes.get(group);
  }

  /**
   * On a row with that code in a column, or NULL. A code that no row has stands for the first that
   * one may have.
   */
  public Owner at(ColumnRef column, @Nullable BigInteger code) {
    Codebook book = codebook(column);
    return assuming(
        column,
        code == null || book.first().equals(book.end())
            ? null
            : book.value(
                code.compareTo(book.first()) >= 0 && code.compareTo(book.end()) < 0
                    ? code
                    : book.first()));
  }

  /** On a row where an expression has that value. */
  public Owner assuming(Expr expression, @Nullable Object value) {
    Map<Expr, @Nullable Object> extended = new HashMap<>(row);
    extended.put(expression, value);
    return new Owner(codebooks, secrets, edges, extended, prefixes);
  }

  /** On a row where those columns have those values. */
  public Owner assuming(List<ColumnRef> columns, List<@Nullable Object> values) {
    Map<Expr, @Nullable Object> extended = new HashMap<>(row);
    for (int i = 0; i < columns.size(); i++) {
      extended.put(columns.get(i), values.get(i));
    }
    return new Owner(codebooks, secrets, edges, extended, prefixes);
  }

  /** On a row that also has the other's columns. */
  public Owner joining(Owner other) {
    Map<Expr, @Nullable Object> extended = new HashMap<>(row);
    extended.putAll(other.row);
    return new Owner(codebooks, secrets, edges, extended, prefixes);
  }

  /**
   * The row must have every column that the expression reads, or the parts of it that read them.
   */
  public @Nullable Object evaluate(Expr expression) {
    return new Evaluator(secrets).evaluate(bind(expression), List.of());
  }

  /** As {@link #evaluate}, but an operation that has a {@link RowFailure} gives NULL. For masks. */
  public @Nullable Object tolerate(Expr expression) {
    return evaluate(withoutFailures(expression));
  }

  private Expr withoutFailures(Expr expression) {
    if (expression.is(Builtin.FAILS)) {
      return new Expr.Literal(attempt(expression.args().get(0)).isEmpty(), DataType.BOOLEAN);
    } else if (row.containsKey(expression)) {
      return expression;
    }
    return RowFailure.isPossible(expression)
        ? attempt(expression).orElse(new Expr.Literal(null, expression.type()))
        : expression.map(this::withoutFailures);
  }

  /** Empty if the outermost operation fails. */
  private Optional<Expr> attempt(Expr call) {
    Expr onLiterals = call.map(arg -> new Expr.Literal(tolerate(arg), arg.type()));
    try {
      return Optional.of(new Expr.Literal(evaluate(onLiterals), call.type()));
    } catch (TacitException e) {
      if (!RowFailure.covers((Expr.Call) onLiterals, e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** As {@link #evaluate}, into a list that may grow. */
  public List<@Nullable Object> values(List<Expr> expressions) {
    List<@Nullable Object> values = new ArrayList<>();
    expressions.forEach(expression -> values.add(evaluate(expression)));
    return values;
  }

  private Expr bind(Expr expression) {
    if (expression.is(Builtin.FAILS)) {
      return withoutFailures(expression);
    }
    return row.containsKey(expression)
        ? new Expr.Literal(row.get(expression), expression.type())
        : expression.map(this::bind);
  }
}
