package dev.tacit.planner.restricted;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tacit.planner.cube.PlainRows;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Identity;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the restricted table, each with the one row that it meets in every other source. So a
 * row that is added or removed changes nothing but itself.
 *
 * <p>The database only groups by stored columns. Whatever the analyst wrote is computed here, where
 * no failure can show.
 */
final class JoinedRows {
  private static final int MAX_JOINED_ROWS = 1 << 20;

  final Block.Stored restricted;
  private final Admission admission;
  private final PlainRows tables;
  private final List<Expr> filters;
  private final List<Joined> pending = new ArrayList<>();
  private final List<Lookup> lookups = new ArrayList<>();

  /** Those that are read, in the order of a row's fields. */
  private final List<Expr.ColumnRef> columns;

  /** Takes a row, which stands so many times. */
  interface Sink {
    void take(@Nullable Object entity, List<@Nullable Object> row, long count);
  }

  /** A source, and for an outer join the conditions of its match. */
  private record Joined(Block.Leaf source, @Nullable List<Expr> on) {}

  /** {@code rows} are by the identity of their key, which {@code sought} gives for a row so far. */
  private record Lookup(
      Joined joined,
      List<Integer> fields,
      List<Expr> sought,
      List<Expr> matches,
      Map<List<?>, List<@Nullable Object>> rows) {}

  /** Reads the other sources, and none of the restricted table. */
  JoinedRows(Block whole, Admission admission, PlainRows tables) throws SQLException {
    this.admission = admission;
    this.tables = tables;
    this.filters = whole.where().stream().filter(condition -> !condition.holdsSecret()).toList();
    flatten(whole.from());
    List<Expr> computed =
        Stream.of(
                whole.where().stream(),
                whole.outputs().stream(),
                pending.stream().flatMap(one -> Stream.ofNullable(one.on).flatMap(List::stream)))
            .flatMap(some -> some)
            .toList();
    computed.forEach(admission::check);
    Joined own =
        pending.stream()
            .filter(
                one ->
                    one.on == null
                        && one.source instanceof Block.Stored stored
                        && stored.table().equals(admission.table))
            .findFirst()
            .orElseThrow(this::misplaced);
    pending.remove(own);
    this.restricted = (Block.Stored) own.source;
    this.columns =
        computed.stream()
            .flatMap(Expr::walk)
            .filter(Expr.ColumnRef.class::isInstance)
            .map(Expr.ColumnRef.class::cast)
            .distinct()
            .toList();
    Map<Joined, List<List<@Nullable Object>>> read = new LinkedHashMap<>();
    for (Joined other : pending) {
      read.put(other, read(other.source));
    }
    while (!pending.isEmpty()) {
      Lookup next =
          pending.stream()
              .flatMap(other -> lookup(other, requireNonNull(read.get(other))).stream())
              .findFirst()
              .orElseThrow(this::repeats);
      lookups.add(next);
      pending.remove(next.joined);
    }
  }

  private void flatten(Block.Source source) {
    if (source instanceof Block.Leaf leaf) {
      pending.add(new Joined(leaf, null));
    } else if (source instanceof Block.Joined join && join.kind() == Block.Joined.Kind.CROSS) {
      flatten(join.left());
      flatten(join.right());
    } else if (source instanceof Block.Joined join
        && join.kind() == Block.Joined.Kind.LEFT
        && join.right() instanceof Block.Leaf right) {
      flatten(join.left());
      pending.add(new Joined(right, join.on()));
    } else {
      throw misplaced();
    }
  }

  private TacitException misplaced() {
    return admission.refusal(
        "the query reads it within a subquery, a union, a window or the optional side of an outer"
            + " join. Aggregate it straight from FROM, with JOIN or LEFT JOIN to other tables.");
  }

  private TacitException repeats() {
    return admission.refusal(
        "its join with "
            + pending
                .get(0)
                .source
                .alone()
                .tables()
                .map(TableInfo::name)
                .findFirst()
                .orElse("a subquery")
            + " could repeat a row. Join by = on columns that are unique in that table.");
  }

  private List<Integer> fieldsOf(Block.Leaf source) {
    return IntStream.range(0, columns.size())
        .filter(field -> columns.get(field).source() == source.id())
        .boxed()
        .toList();
  }

  private List<Expr> columnsOf(Block.Leaf source) {
    return fieldsOf(source).stream().<Expr>map(columns::get).toList();
  }

  private List<List<@Nullable Object>> read(Block.Leaf source) throws SQLException {
    if (source.correlated() || !Exact.inDatabase(source)) {
      throw admission.refusal(
          "a joined subquery reads its rows, or cannot be computed by itself. Join a table by a"
              + " unique key instead.");
    }
    List<Expr> outputs =
        Stream.concat(columnsOf(source).stream(), Stream.of(Typing.integer(1))).toList();
    List<List<@Nullable Object>> rows =
        tables.first(source.alone().select(outputs), MAX_JOINED_ROWS + 1);
    if (rows.size() > MAX_JOINED_ROWS) {
      throw admission.refusal(
          "a table that is joined to it has up to "
              + MAX_JOINED_ROWS
              + " rows. Join a smaller one.");
    }
    return rows;
  }

  /** Empty unless the sources so far give it a unique key. */
  private Optional<Lookup> lookup(Joined joined, List<List<@Nullable Object>> rows) {
    Set<Integer> own = Set.of(joined.source.id());
    Set<Integer> known = new HashSet<>(Set.of(restricted.id()));
    lookups.forEach(earlier -> known.add(earlier.joined.source.id()));
    List<Expr> conditions = Objects.requireNonNullElse(joined.on, filters);
    if (joined.on != null
        && !conditions.stream()
            .allMatch(one -> Sets.union(known, own).containsAll(one.sources()))) {
      return Optional.empty();
    }
    List<Expr> key = new ArrayList<>();
    List<Expr> sought = new ArrayList<>();
    for (Expr condition : conditions) {
      for (int side = 0; side < 2 && condition.is(Builtin.EQUAL); side++) {
        Expr other = condition.args().get(1 - side);
        if (condition.args().get(side).sources().equals(own)
            && known.containsAll(other.sources())) {
          key.add(onRow(condition.args().get(side)));
          sought.add(onRow(other));
        }
      }
    }
    List<Expr> narrowing =
        conditions.stream().filter(one -> one.sources().equals(own)).map(this::onRow).toList();
    Lookup lookup =
        new Lookup(
            joined,
            fieldsOf(joined.source),
            sought,
            joined.on == null ? List.of() : joined.on.stream().map(this::onRow).toList(),
            new HashMap<>());
    List<@Nullable Object> row = newRow();
    for (List<@Nullable Object> values : rows) {
      Deadline.check();
      put(lookup.fields, values, row);
      List<?> identity = identity(key, row);
      if (hold(narrowing, row)
          && !identity.contains(null)
          && lookup.rows.put(identity, values) != null) {
        return Optional.empty();
      }
    }
    return Optional.of(lookup);
  }

  /** Whether an outer join may leave the column NULL. */
  boolean isOptional(Expr.ColumnRef column) {
    return lookups.stream()
        .anyMatch(
            lookup -> lookup.joined.on != null && lookup.joined.source.id() == column.source());
  }

  /** Up to so many distinct values of a column, whichever rows the query keeps. */
  List<@Nullable Object> distinct(Expr.ColumnRef column, long limit) throws SQLException {
    Block.Leaf source =
        lookups.stream()
            .map(lookup -> lookup.joined.source)
            .filter(leaf -> leaf.id() == column.source())
            .findFirst()
            .orElse(restricted);
    return tables.first(source.alone().aggregate(List.of(column), List.of()), limit).stream()
        .<@Nullable Object>map(row -> row.get(0))
        .toList();
  }

  /** An expression of the template, on the rows that {@link #forEach} gives. */
  Expr onRow(Expr value) {
    return value.replace(
        part ->
            part instanceof Expr.ColumnRef column
                ? new Expr.Field(columns.indexOf(column), column.type())
                : null);
  }

  /** Gives the rows that pass the public conditions, with those of one entity together. */
  void forEach(@Nullable Column entity, Sink sink) throws SQLException {
    List<Integer> fields = fieldsOf(restricted);
    List<Expr> keys = new ArrayList<>(columnsOf(restricted));
    if (entity != null) {
      keys.add(0, new Expr.ColumnRef(restricted.id(), entity.name(), entity.type(), true, true));
    }
    List<Expr> conditions = filters.stream().map(this::onRow).toList();
    tables.forEach(
        restricted.alone().aggregate(keys, List.of(Typing.rowCount())),
        entity != null,
        values -> {
          List<@Nullable Object> row = newRow();
          put(fields, values.subList(keys.size() - fields.size(), keys.size()), row);
          long count = ((BigDecimal) requireNonNull(values.get(keys.size()))).longValue();
          if (count > 0
              && lookups.stream().allMatch(lookup -> join(lookup, row))
              && hold(conditions, row)) {
            sink.take(entity == null ? null : values.get(0), row, count);
          }
        });
  }

  private static boolean join(Lookup lookup, List<@Nullable Object> row) {
    List<@Nullable Object> match = lookup.rows.get(identity(lookup.sought, row));
    if (match != null) {
      put(lookup.fields, match, row);
      if (!hold(lookup.matches, row)) {
        lookup.fields.forEach(field -> row.set(field, null));
      }
    }
    return match != null || lookup.joined.on != null;
  }

  private List<@Nullable Object> newRow() {
    return Arrays.asList(new Object[columns.size()]);
  }

  private static void put(
      List<Integer> fields, List<@Nullable Object> values, List<@Nullable Object> row) {
    for (int i = 0; i < fields.size(); i++) {
      row.set(fields.get(i), values.get(i));
    }
  }

  private static List<?> identity(List<Expr> key, List<@Nullable Object> row) {
    return Identity.ofAll(key.stream().<@Nullable Object>map(part -> valueOf(part, row)).toList());
  }

  private static boolean hold(List<Expr> conditions, List<@Nullable Object> row) {
    return conditions.stream().allMatch(condition -> Objects.equals(valueOf(condition, row), true));
  }

  /** What passes the range of its type is NULL, since an error would show the row. */
  static @Nullable Object valueOf(Expr value, List<@Nullable Object> row) {
    try {
      return Evaluator.PUBLIC.evaluate(value, row);
    } catch (RuntimeException e) {
      return null;
    }
  }
}
