package dev.tacit.sql.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.QueryRewriter;
import dev.tacit.sql.syntax.Definition;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Checks the type and the options that a statement gives a column. */
final class ColumnOptions {
  private final Map<String, Definition.Option> options = new HashMap<>();
  private final String name;

  private ColumnOptions(Definition.Column column) {
    name = column.name().getSimple();
    for (Definition.Option option : column.options()) {
      String word = option.name().replace("NOT ", "");
      if (options.put(word, option) != null) {
        throw invalid(option.position(), "Column " + name + " has " + word + " twice. Keep one.");
      }
    }
  }

  static ColumnSpec declaration(Definition.Column written) {
    ColumnOptions options = new ColumnOptions(written);
    DataType type = written.typePosition().locate(requireNonNull(written.type())::stored);
    List<Object> range = options.range(new Column(options.name, type, true));
    return new ColumnSpec(
        options.name,
        type,
        written.options().stream().anyMatch(option -> option.name().equals("NOT NULL")),
        options.roles(),
        options.domain(),
        range.isEmpty() ? null : range.get(0),
        range.isEmpty() ? null : range.get(1));
  }

  static Change alteration(String table, Definition.Column written) {
    ColumnOptions options = new ColumnOptions(written);
    return new Change.AlterColumn(table, options.name, options.roles(), options.domain());
  }

  private @Nullable String domain() {
    Definition.Option domain = options.get("DOMAIN");
    return domain == null ? null : ((SqlIdentifier) domain.values().get(0)).getSimple();
  }

  private @Nullable Set<Role> roles() {
    Definition.Option written = options.get("ROLES");
    if (written == null) {
      return null;
    }
    Set<Role> roles = EnumSet.noneOf(Role.class);
    for (SqlNode word : written.values()) {
      roles.add(
          Arrays.stream(Role.values())
              .filter(role -> role.name().equalsIgnoreCase(word.toString()))
              .findFirst()
              .orElseThrow(
                  () -> Definitions.expected(Parser.position(word), "FILTER, SUM or SEARCH")));
    }
    return Collections.unmodifiableSet(roles);
  }

  /** Both ends, or neither. */
  private List<Object> range(Column column) {
    Definition.Option range = options.get("RANGE");
    if (range == null) {
      return List.of();
    }
    if (column.type().freeScale() || !(column.type().numeric() || column.type().temporal())) {
      throw invalid(
          range.position(),
          "RANGE is for exact numbers of a fixed scale, dates and timestamps. Remove it from "
              + name
              + ".");
    }
    List<Object> ends = range.values().stream().map(end -> bound(end, column)).toList();
    if (Values.compare(ends.get(0), ends.get(1)) > 0) {
      throw invalid(
          range.position(), "The RANGE of " + name + " is empty. Put the lower bound first.");
    }
    return ends;
  }

  /** Rounding an end would move the range, so it must be exact. */
  private static Object bound(SqlNode end, Column column) {
    Position position = Parser.position(end);
    Object written =
        new QueryRewriter(List.of())
            .constant(end)
            .map(Expr.Literal::value)
            .orElseThrow(
                () ->
                    Definitions.expected(
                        position, "a number, or a date or timestamp in single quotes,"));
    Object value =
        position.locate(
            () ->
                written instanceof String text ? Conversions.parse(text, column.type()) : written);
    Object stored = position.locate(() -> requireNonNull(Assignment.convert(value, column)));
    boolean converted = (value instanceof Instant) != (stored instanceof Instant);
    if ((!converted && Values.compare(value, stored) != 0)
        || (stored instanceof BigDecimal number
            && number.precision() > column.type().precision())) {
      throw invalid(
          position,
          "This bound is not a value of " + column.type() + ". Change the bound or the type.");
    }
    return stored;
  }

  private static TacitException invalid(Position position, String message) {
    return position.error(ErrorCode.INVALID_QUERY, message);
  }
}
