package dev.tacit.planner.restricted;

import dev.tacit.planner.cube.Domains;
import dev.tacit.planner.cube.Guard;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an expression may be on any row, as far as published values and types tell. */
final class PossibleValues {
  private final JoinedRows rows;
  private final Guard guard;
  private final Domains domains;
  private final Map<Expr.ColumnRef, List<@Nullable Object>> published = new HashMap<>();

  /** Reads the values of the published columns in those expressions. */
  PossibleValues(Stream<Expr> wanted, JoinedRows rows, Guard guard, PlannerOptions options)
      throws SQLException {
    this.rows = rows;
    this.guard = guard;
    this.domains = new Domains(options);
    for (Expr.ColumnRef column : wanted.flatMap(PossibleValues::columns).distinct().toList()) {
      if (guard.unpublished(column).findAny().isEmpty()) {
        List<@Nullable Object> values =
            new ArrayList<>(rows.distinct(column, Limits.TEST_POINTS + 1));
        if (rows.isOptional(column)) {
          values.add(null);
        }
        if (values.size() <= Limits.TEST_POINTS) {
          published.put(column, values);
        }
      }
    }
  }

  private static Stream<Expr.ColumnRef> columns(Expr value) {
    return value.walk().filter(Expr.ColumnRef.class::isInstance).map(Expr.ColumnRef.class::cast);
  }

  /** Empty if they are unknown or too many. */
  Optional<List<@Nullable Object>> of(Expr value) {
    if (value instanceof Expr.ColumnRef column && published.containsKey(column)) {
      return Optional.of(published.get(column));
    } else if (value.type().equals(DataType.BOOLEAN)) {
      return Optional.of(Arrays.asList(false, true, null));
    } else if (value instanceof Expr.ColumnRef) {
      return Optional.empty();
    } else if (value.is(Builtin.CASE) || value.is(Builtin.COALESCE)) {
      return union(value.is(Builtin.CASE) ? Typing.branches(value.args()) : value.args(), value);
    }
    return combined(value, columns(value).<Expr>map(column -> column).distinct().toList())
        .or(
            () ->
                value.args().stream().allMatch(Expr.ColumnRef.class::isInstance)
                    ? Optional.empty()
                    : combined(value, value.args()));
  }

  /** Each passes through the choice, which may convert it. */
  private Optional<List<@Nullable Object>> union(List<Expr> branches, Expr choice) {
    Expr converted =
        new Expr.Call(Builtin.COALESCE, List.of(new Expr.Field(0, choice.type())), choice.type());
    Set<@Nullable Object> all = new LinkedHashSet<>();
    for (Expr branch : branches) {
      Optional<List<@Nullable Object>> own = of(branch);
      if (own.isEmpty()) {
        return own;
      }
      own.get()
          .forEach(
              value -> all.add(JoinedRows.valueOf(converted, Collections.singletonList(value))));
    }
    return Optional.of(new ArrayList<>(all));
  }

  /** The expression on every combination of some of its parts, whether or not a row has it. */
  private Optional<List<@Nullable Object>> combined(Expr value, List<Expr> parts) {
    List<List<@Nullable Object>> choices = new ArrayList<>();
    long count = 1;
    for (Expr part : parts) {
      List<@Nullable Object> own = of(part).orElse(null);
      if (own == null || count * own.size() > Limits.TEST_POINTS) {
        return Optional.empty();
      }
      count *= own.size();
      choices.add(own);
    }
    Expr onParts =
        value.replace(
            part -> parts.contains(part) ? new Expr.Field(parts.indexOf(part), part.type()) : null);
    Set<@Nullable Object> all = new LinkedHashSet<>();
    List<@Nullable Object> row = Arrays.asList(new Object[parts.size()]);
    for (int combination = 0; combination < count; combination++) {
      Deadline.check();
      for (int i = 0, rest = combination; i < parts.size(); rest /= choices.get(i++).size()) {
        row.set(i, choices.get(i).get(rest % choices.get(i).size()));
      }
      all.add(JoinedRows.valueOf(onParts, row));
    }
    return Optional.of(new ArrayList<>(all));
  }

  /** For a value that the client gets. */
  Domain.Ordered listed(Expr value, boolean exactly) {
    return domains.of(value.type(), of(value).orElseThrow(() -> unknown(value)), exactly);
  }

  /** For a value that meets a secret in those atoms, in a table of up to so many rows. */
  Domain compared(Expr value, List<Atom> atoms, int mostRows) {
    if (value.is(Builtin.TUPLE)) {
      return Domains.product(
          value.args().stream().map(part -> listed(part, true)).toList(), Limits.TEST_POINTS);
    }
    Optional<List<@Nullable Object>> values = of(value);
    if (values.isPresent()) {
      return domains.of(value.type(), values.get(), false);
    } else if (value.type().heldAsText()
        && atoms.stream().allMatch(atom -> atom.comparison().list())) {
      return domains.hashes(mostRows, true);
    } else if (value.type().floating() && value.type().precision() > DataType.MAX_PRECISION) {
      return Domain.Floats.between(-Double.MAX_VALUE, Double.MAX_VALUE, true);
    }
    return Domains.ofType(value.type()).orElseThrow(() -> unknown(value));
  }

  private TacitException unknown(Expr value) {
    return columns(value)
        .flatMap(guard::unpublished)
        .findFirst()
        .map(Guard::needsValues)
        .orElseGet(
            () ->
                rows.restricted
                    .table()
                    .restriction(
                        "the published values of "
                            + Admission.columns(value)
                            + " have over "
                            + Limits.TEST_POINTS
                            + " combinations. Use fewer columns in one key or comparison."));
  }
}
