package dev.tacit.planner.lookup;

import dev.tacit.planner.scan.mask.ColumnComparison;
import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of some conditions that one column's index decides, as ranges of its keys: bounds, one
 * list, and tests for NULL.
 */
public final class IndexSearch {
  public final ColumnRef column;
  public final ColumnShape shape;

  private final List<Expr> residual = new ArrayList<>();
  private final List<ColumnComparison> bounds = new ArrayList<>();
  private @Nullable ColumnComparison list;
  private boolean values = true;
  private boolean nulls;
  private boolean narrows;

  public IndexSearch(ColumnRef column, ColumnShape shape, List<Expr> where) {
    this.column = column;
    this.shape = shape;
    this.nulls = shape.column().nullable();
    where.stream()
        .flatMap(condition -> new SignedCondition(condition, true).parts(true))
        .filter(claim -> !take(claim))
        .forEach(
            claim ->
                residual.add(claim.wanted() ? claim.condition() : Typing.not(claim.condition())));
  }

  private boolean take(SignedCondition claim) {
    Expr condition = claim.condition();
    if (!Expressions.columns(condition).equals(Set.of(column))
        || !RowFailure.within(condition).isEmpty()) {
      return false;
    }
    if (condition.is(Builtin.IS_NULL) && condition.args().get(0).equals(column)) {
      values &= !claim.wanted();
      nulls &= claim.wanted();
      narrows |= claim.wanted();
      return true;
    }
    ColumnComparison probe =
        ColumnComparison.of(claim, column, ordered(), shape.bits()).orElse(null);
    if (probe == null || (!probe.bare() && shape.text())) {
      return false;
    } else if (!probe.comparison().list()) {
      bounds.add(probe);
    } else if (probe.comparison() == Comparison.IN && list == null) {
      list = probe;
    } else {
      return false;
    }
    nulls = false;
    narrows = true;
    return true;
  }

  /** Whether its keys keep the order of their values. */
  public boolean ordered() {
    return !shape.sealed().hashed();
  }

  /** Whether it decides a condition that may leave few rows. */
  public boolean narrows() {
    return narrows;
  }

  public boolean lists() {
    return list != null;
  }

  /** Whether no two of its matches share a value. */
  public boolean distinct() {
    return shape.sealed().key() && !nulls;
  }

  /** Whether each of its ranges has at most one row. */
  public boolean byKey() {
    return list != null && list.bare() && distinct();
  }

  /** The conditions that it does not decide. */
  public List<Expr> residual() {
    return List.copyOf(residual);
  }

  public int mostRanges() {
    return list != null ? list.length() : nulls && values ? 2 : 1;
  }

  /** The keys that match, in that order, as ranges that do not overlap. */
  public List<CodeRange> ranges(Owner owner, KeyBook keys, SortOrder.Key order) {
    CodeRange within =
        bounds.stream()
            .map(bound -> range(bound, owner, keys))
            .reduce(
                new CodeRange(BigInteger.ZERO, values ? keys.ofNull() : BigInteger.ZERO),
                CodeRange::intersect);
    ColumnComparison items = list;
    Stream<CodeRange> wanted =
        items == null
            ? Stream.of(within)
            : items.items().apply(owner).stream()
                .filter(Objects::nonNull)
                .map(item -> equalTo(items, item, owner, keys).intersect(within))
                .distinct()
                .sorted(Comparator.comparing(CodeRange::low));
    List<CodeRange> ranges = new ArrayList<>(wanted.filter(range -> !range.isEmpty()).toList());
    if (order.descending()) {
      Collections.reverse(ranges);
    }
    if (nulls) {
      ranges.add(order.nullsFirst() ? 0 : ranges.size(), single(keys.ofNull()));
    }
    return ranges;
  }

  private CodeRange equalTo(ColumnComparison probe, Object item, Owner owner, KeyBook keys) {
    if (!probe.bare()) {
      return probe.codesOf(item, owner, shape.bits());
    }
    BigInteger key =
        item instanceof String text ? keys.ofText(text) : owner.codebook(column).code(item);
    return key == null ? CodeRange.NONE : single(key);
  }

  private static CodeRange single(BigInteger key) {
    return new CodeRange(key, key.add(BigInteger.ONE));
  }

  private CodeRange range(ColumnComparison bound, Owner owner, KeyBook keys) {
    if (!shape.text()) {
      return CodeRange.where(owner, column, shape.bits(), bound.operand(), bound.claim()::holds);
    }
    Comparison comparison = bound.comparison();
    if (!(bound.items().apply(owner).get(0) instanceof String text)) {
      return CodeRange.NONE;
    }
    CodeRange own = single(keys.ofText(text));
    BigInteger edge =
        comparison == Comparison.AT_MOST || comparison == Comparison.GREATER
            ? own.high()
            : own.low();
    return comparison.lowerBound()
        ? new CodeRange(edge, keys.ofNull())
        : new CodeRange(BigInteger.ZERO, edge);
  }
}
