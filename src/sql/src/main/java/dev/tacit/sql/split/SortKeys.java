package dev.tacit.sql.split;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Monotone;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the first rows of public tables in an order that holds hidden constants, from the first
 * rows of a few orders that hold none. For {@code ORDER BY ABS(x - ?)} those are the greatest x
 * below the constant and the least from it on.
 */
final class SortKeys {
  private static final int MAX_ORDERS = 8;

  private final SortOrder top;
  private final int width;

  /**
   * One order for the service.
   *
   * @param rows with a further output for each key
   * @param needed conditions on the constants, without which the client drops these rows
   */
  record Candidate(Block rows, List<SortOrder.Key> keys, List<Expr> needed) {
    Candidate when(Expr... conditions) {
      return new Candidate(
          rows, keys, Stream.concat(needed.stream(), Stream.of(conditions)).toList());
    }

    Candidate thenBy(Expr value, boolean descending, boolean nullsFirst) {
      SortOrder.Key key = new SortOrder.Key(rows.outputs().size(), descending, nullsFirst);
      return new Candidate(
          rows.select(Stream.concat(rows.outputs().stream(), Stream.of(value)).toList()),
          Stream.concat(keys.stream(), Stream.of(key)).toList(),
          needed);
    }
  }

  private SortKeys(SortOrder top, int width) {
    this.top = top;
    this.width = width;
  }

  /**
   * A local block with at least the first rows. Empty if the order needs no such help, or has none.
   */
  static Optional<Block> local(Splitter splitter, Block block, boolean answer, SortOrder top) {
    List<Expr> values = top.keys().stream().map(key -> block.outputs().get(key.column())).toList();
    if (splitter.reach() != TableKind.PUBLIC
        || !block.from().factors().allMatch(splitter.reach()::has)
        || !block.outerSources().isEmpty()
        || values.stream().allMatch(value -> value.constant() || !value.holdsSecret())) {
      return Optional.empty();
    }
    SortKeys keys = new SortKeys(top, block.outputs().size());
    List<Candidate> found = new ArrayList<>();
    for (Cases.Case one : Cases.of(values, Cases.Use.RANKS)) {
      Candidate start = new Candidate(block.and(one.conditions()), List.of(), List.of());
      if (!keys.add(start, one.values(), 0, found)) {
        return Optional.empty();
      }
    }
    List<Block> locals = found.stream().map(one -> keys.local(splitter, one, answer)).toList();
    return Optional.of(
        Block.over(new Block.United(splitter.steps.newSource(), locals), block.outputs()));
  }

  private Block local(Splitter splitter, Candidate candidate, boolean answer) {
    Block rows =
        splitter.local(
            candidate.rows, answer, new SortOrder(candidate.keys, 0, top.limit(), top.window()));
    return rows.select(rows.outputs().subList(0, width)).and(candidate.needed);
  }

  /**
   * Adds the orders for the keys from {@code index} on. False if one has none, or they are too
   * many.
   */
  private boolean add(Candidate known, List<Expr> values, int index, List<Candidate> found) {
    if (index == values.size()) {
      found.add(known);
      return found.size() <= MAX_ORDERS;
    }
    if (values.get(index).constant()) {
      return add(known, values, index + 1, found);
    }
    Monotone value = Monotone.of(values.get(index));
    // Rows that tie only under the function must be ordered by the later keys.
    boolean tiesMatter =
        value.hidden() && !values.stream().skip(index + 1L).allMatch(Expr::constant);
    if (value.inner().holdsSecret() || (tiesMatter && value.form() != Monotone.Form.LINEAR)) {
      return false;
    }
    if (tiesMatter) {
      value.requireNoNewTies();
    }
    return options(known, value, top.keys().get(index), tiesMatter).stream()
        .allMatch(next -> add(next, values, index + 1, found));
  }

  private static List<Candidate> options(
      Candidate known, Monotone value, SortOrder.Key key, boolean tiesMatter) {
    List<Candidate> options = new ArrayList<>();
    Candidate sloped = known;
    if (tiesMatter) {
      options.add(known.when(value.vanishes()));
      sloped = known.when(Typing.not(value.vanishes()));
      if (value.slope().holdsSecret() || Evaluator.PUBLIC.holds(value.flat(), List.of())) {
        Expr missing = Typing.call(Builtin.IS_NULL, value.inner());
        Candidate flat = sloped.when(value.flat());
        options.add(
            value.inner().nullable() ? flat.thenBy(missing, key.nullsFirst(), false) : flat);
        sloped = sloped.when(Typing.not(value.flat()));
      }
    }
    Expr falls = value.falls();
    for (boolean reversed : List.of(false, true)) {
      if (!falls.equals(new Expr.Literal(!reversed, DataType.BOOLEAN))) {
        options.add(
            sloped
                .when(reversed ? falls : Typing.not(falls))
                .thenBy(value.inner(), key.descending() != reversed, key.nullsFirst()));
      }
    }
    return options;
  }
}
