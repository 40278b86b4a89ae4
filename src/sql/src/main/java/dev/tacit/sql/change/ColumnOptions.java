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
import dev.tacit.sql.type.TypeName;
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
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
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
    TypeName named = requireNonNull(written.type());
    DataType type = named.serial().orElseGet(() -> written.typePosition().locate(named::stored));
    ColumnSpec.Identity identity = options.identity(written, type);
    List<Object> range = options.range(new Column(options.name, type, true));
    return new ColumnSpec(
        options.name,
        type,
        identity != null || options.notNull(),
        options.roles(),
        options.domain(),
        range.isEmpty() ? null : range.get(0),
        range.isEmpty() ? null : range.get(1),
        options.defaultSql(),
        identity);
  }

  private boolean notNull() {
    Definition.Option option = options.get("NULL");
    return option != null && option.name().equals("NOT NULL");
  }

  private @Nullable String defaultSql() {
    Definition.Option option = options.get("DEFAULT");
    return option == null || option.values().isEmpty()
        ? null
        : ((SqlLiteral) option.values().get(0)).toValue();
  }

  private ColumnSpec.@Nullable Identity identity(Definition.Column written, DataType type) {
    if (requireNonNull(written.type()).serial().isEmpty() && !options.containsKey("IDENTITY")) {
      return null;
    }
    return numbering(
        written, type.kind() == DataType.Kind.INTEGER && !options.containsKey("DEFAULT"));
  }

  private ColumnSpec.Identity numbering(Definition.Column written, boolean suits) {
    long increment = whole("INCREMENT", 1);
    if (!suits || increment == 0) {
      throw invalid(
          written.typePosition(),
          "Column "
              + name
              + " numbers its rows. Give it a type of whole numbers, no DEFAULT, and an increment"
              + " other than 0.");
    }
    return new ColumnSpec.Identity(
        options.containsKey("ALWAYS"), whole("START", Long.signum(increment)), increment);
  }

  private long whole(String word, long otherwise) {
    Definition.Option option = options.get(word);
    if (option == null) {
      return otherwise;
    }
    if (!(option.values().get(0) instanceof SqlNumericLiteral number)
        || !number.toValue().matches("-?\\d{1,18}")) {
      throw Definitions.expected(
          Parser.position(option.values().get(0)), "a whole number of up to 18 digits");
    }
    return number.longValue(true);
  }

  static Change alteration(String table, Definition.Column written) {
    ColumnOptions options = new ColumnOptions(written);
    Definition.Option restart = options.options.get("RESTART");
    if (restart != null) {
      return new Alteration.Restart(
          table, options.name, restart.values().isEmpty() ? null : options.whole("RESTART", 0));
    } else if (options.options.containsKey("IDENTITY")) {
      return new Alteration.AddIdentity(table, options.name, options.numbering(written, true));
    }
    TypeName type = written.type();
    if (type != null) {
      return new Alteration.SetType(
          table, options.name, written.typePosition().locate(type::stored));
    } else if (options.options.containsKey("DEFAULT")) {
      return new Alteration.SetDefault(table, options.name, options.defaultSql());
    }
    return options.options.containsKey("NULL")
        ? new Alteration.SetNotNull(table, options.name, options.notNull())
        : new Alteration.ColumnUse(table, options.name, options.roles(), options.domain());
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
