package dev.tacit.planner.scan.column;

import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.CalendarShape.Unit;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Instants;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lets a scan see a time's calendar digits from one field up as a column of their own, such as "the
 * month of sold", whose values are the starts of those units. Expressions that cannot tell the
 * times of one unit apart read that column, and so have fewer groups and shorter comparisons.
 */
public final class CalendarParts {
  /** The digits of a column, from that field up. */
  public record Part(int column, Unit unit) {}

  private CalendarParts() {}

  /** Empty if the name is that of a real column. */
  public static Optional<Part> named(TableShape table, String name) {
    if (isColumn(table, name)) {
      return Optional.empty();
    }
    return Stream.of(Unit.values())
        .filter(unit -> name.startsWith(prefix(unit)))
        .map(unit -> new Part(table.indexOf(name.substring(prefix(unit).length())), unit))
        .findFirst();
  }

  private static boolean isColumn(TableShape table, String name) {
    return table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private static String prefix(Unit unit) {
    return "the " + unit.name().toLowerCase(Locale.ROOT) + " of ";
  }

  /** Each condition gets the coarsest parts that serve it, and the outputs share theirs. */
  public static Block rewrite(Block block, Function<ColumnRef, TableShape> tables) {
    List<Expr> outputs = rewrite(block.outputs(), tables);
    return new Block(
        block.from(),
        block.where().stream().map(one -> rewrite(List.of(one), tables).get(0)).toList(),
        outputs,
        block.groupBy() == null ? null : outputs.subList(0, block.groupBy().size()));
  }

  public static List<Expr> rewrite(List<Expr> values, Function<ColumnRef, TableShape> tables) {
    Map<ColumnRef, Unit> finest = new HashMap<>();
    values.forEach(value -> collect(value, Unit.HOUR, finest));
    return values.stream()
        .map(
            value ->
                value.replace(
                    part ->
                        part instanceof ColumnRef column
                            ? part(
                                column,
                                Objects.requireNonNull(finest.get(column)),
                                tables.apply(column))
                            : null))
        .toList();
  }

  /** A need of {@link Unit#HOUR} stands for the whole value. */
  private static ColumnRef part(ColumnRef column, Unit needed, TableShape table) {
    CalendarShape calendar =
        isColumn(table, column.name()) ? table.column(column.name()).calendar() : null;
    if (calendar == null || (needed == Unit.HOUR && !calendar.whole())) {
      return column;
    }
    String name = prefix(Collections.max(List.of(needed, calendar.finest()))) + column.name();
    return isColumn(table, name)
        ? column
        : new ColumnRef(column.source(), name, column.type(), column.nullable(), column.bigint());
  }

  /** Notes what is needed of each column, if only the {@code needed} unit of the value matters. */
  private static void collect(Expr value, Unit needed, Map<ColumnRef, Unit> finest) {
    if (value instanceof ColumnRef column) {
      finest.merge(column, needed, (a, b) -> Collections.min(List.of(a, b)));
    }
    Unit below = below(value, needed);
    value.args().forEach(arg -> collect(arg, below, finest));
  }

  private static Unit below(Expr value, Unit needed) {
    if (value instanceof Expr.Aggregation count) {
      return count.kind() == AggregateKind.COUNT
              && count.args().stream().allMatch(ColumnRef.class::isInstance)
          ? Unit.YEAR
          : Unit.HOUR;
    }
    if (!(value instanceof Expr.Call call)) {
      return Unit.HOUR;
    }
    return switch (call.builtin()) {
      case YEAR, START_OF_YEAR -> Unit.YEAR;
      case IS_NULL -> call.args().get(0) instanceof ColumnRef ? Unit.YEAR : Unit.HOUR;
      case QUARTER_OF_YEAR, START_OF_QUARTER, MONTH, START_OF_MONTH -> Unit.MONTH;
      case WEEK_OF_YEAR, START_OF_WEEK, DAY, DAY_OF_WEEK, DAY_OF_YEAR, START_OF_DAY -> Unit.DAY;
      case WALL_TIME -> Instants.isUtc(call.args().get(1)) ? needed : Unit.HOUR;
      case CAST ->
          !call.args().get(0).type().temporal() || !call.type().temporal()
              ? Unit.HOUR
              : call.type().equals(DataType.DATE)
                  ? Collections.max(List.of(needed, Unit.DAY))
                  : call.args().get(0).type().equals(DataType.DATE) ? needed : Unit.HOUR;
      default -> Unit.HOUR;
    };
  }
}
