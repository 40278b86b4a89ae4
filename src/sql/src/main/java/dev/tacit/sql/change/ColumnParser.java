package dev.tacit.sql.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.parse.Tokens;
import dev.tacit.sql.parse.Tokens.Kind;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Parses a column's declaration. A constraint that nothing would enforce is refused. */
final class ColumnParser {
  private final Tokens tokens;

  ColumnParser(Tokens tokens) {
    this.tokens = tokens;
  }

  ColumnSpec column() {
    refuseConstraint();
    String name = tokens.name("a column");
    Column column = new Column(name, type(), true);
    boolean notNull = false;
    Set<Role> roles = null;
    String domain = null;
    Object min = null;
    Object max = null;
    Set<String> given = new HashSet<>();
    while (!tokens.at(",", ")")) {
      refuseConstraint();
      if (!tokens.at("NOT", "NULL", "RANGE", "ROLES", "DOMAIN")) {
        throw tokens.expected("NOT NULL, RANGE, ROLES, DOMAIN, a comma or \")\"");
      }
      int offset = tokens.offset();
      boolean negated = tokens.take("NOT");
      if (negated && !tokens.at("NULL")) {
        throw tokens.expected("NULL");
      }
      String option = tokens.next().toUpperCase(Locale.ROOT);
      if (!given.add(option)) {
        throw invalid(offset, "Column " + name + " has " + option + " twice. Keep one.");
      }
      switch (option) {
        case "NULL" -> notNull = negated;
        case "ROLES" -> roles = roles();
        case "DOMAIN" -> domain = tokens.name("a domain");
        default -> {
          if (column.type().floating() || !(column.type().numeric() || column.type().temporal())) {
            throw invalid(
                offset,
                "RANGE is for exact numbers, dates and timestamps. Remove it from " + name + ".");
          }
          min = bound(column);
          tokens.expect("TO");
          max = bound(column);
          if (Values.compare(min, max) > 0) {
            throw invalid(offset, "The RANGE of " + name + " is empty. Put the lower bound first.");
          }
        }
      }
    }
    return new ColumnSpec(name, column.type(), notNull, roles, domain, min, max);
  }

  Set<Role> roles() {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    tokens.expect("(");
    if (!tokens.at(")")) {
      do {
        roles.add(
            Arrays.stream(Role.values())
                .filter(role -> tokens.at(role.name()))
                .findFirst()
                .orElseThrow(() -> tokens.expected("FILTER, SUM or SEARCH")));
        tokens.next();
      } while (tokens.take(","));
    }
    tokens.expect(")");
    return Collections.unmodifiableSet(roles);
  }

  private void refuseConstraint() {
    if (tokens.at("PRIMARY", "UNIQUE")) {
      throw unsupported(
          "PRIMARY KEY and UNIQUE would not be enforced. Write NOT NULL, and keep the values"
              + " distinct yourself.");
    } else if (tokens.at("REFERENCES", "FOREIGN")) {
      throw unsupported(
          "A foreign key would not be enforced. Remove it, and give columns that are joined one"
              + " DOMAIN.");
    } else if (tokens.at("DEFAULT")) {
      throw unsupported(
          "DEFAULT is not supported: a value that is left out is NULL. Give the value in each"
              + " INSERT.");
    } else if (tokens.at("CHECK", "CONSTRAINT")) {
      throw unsupported(
          "CHECK and named constraints would not be enforced. Write NOT NULL, or RANGE low TO"
              + " high.");
    }
  }

  private DataType type() {
    if (tokens.at("REAL", "FLOAT4")) {
      throw unsupported(
          "Single precision is not supported. Write DOUBLE PRECISION or DECIMAL(p,s).");
    } else if (tokens.take("DOUBLE", "PRECISION")) {
      return DataType.DOUBLE;
    } else if (tokens.at("DECIMAL", "NUMERIC")) {
      return decimal();
    } else if (tokens.take("VARCHAR") || tokens.take("CHARACTER", "VARYING")) {
      if (tokens.take("(")) {
        tokens.wholeNumber();
        tokens.expect(")");
      }
      return DataType.TEXT;
    } else if (tokens.take("TIMESTAMP", "WITH", "TIME", "ZONE")) {
      return DataType.TIMESTAMPTZ;
    } else if (tokens.take("TIMESTAMP", "WITHOUT", "TIME", "ZONE")) {
      return DataType.TIMESTAMP;
    } else if (!tokens.at(Kind.WORD)) {
      throw tokens.expected("the column's type");
    }
    int offset = tokens.offset();
    return switch (tokens.next().toUpperCase(Locale.ROOT)) {
      case "SMALLINT", "INT", "INTEGER", "BIGINT" -> DataType.BIGINT;
      case "TEXT" -> DataType.TEXT;
      case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
      case "DATE" -> DataType.DATE;
      case "TIMESTAMP" -> DataType.TIMESTAMP;
      case "TIMESTAMPTZ" -> DataType.TIMESTAMPTZ;
      case "FLOAT", "FLOAT8", "DOUBLE" -> DataType.DOUBLE;
      default ->
          throw tokens.error(
              offset,
              ErrorCode.UNSUPPORTED,
              "This type is not supported. Use BIGINT, DECIMAL(p,s), DOUBLE PRECISION, VARCHAR,"
                  + " BOOLEAN, DATE, TIMESTAMP or TIMESTAMPTZ.");
    };
  }

  private DataType decimal() {
    int offset = tokens.offset();
    tokens.next();
    int precision = 0;
    int scale = 0;
    if (tokens.take("(")) {
      precision = tokens.wholeNumber();
      scale = tokens.take(",") ? tokens.wholeNumber() : 0;
      tokens.expect(")");
    }
    if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
      throw invalid(
          offset,
          "A decimal needs a size that can be stored. Write DECIMAL(p,s), with a precision from 1"
              + " to 38 and a scale no larger.");
    }
    return DataType.decimal(precision, scale);
  }

  /** One end of a RANGE. Rounding it would move the range, so it must be exact. */
  private Object bound(Column column) {
    int offset = tokens.offset();
    DataType written = column.type();
    String sign = "";
    if (tokens.at("DATE", "TIMESTAMP", "TIMESTAMPTZ")) {
      written = type();
    } else if (tokens.at("-", "+")) {
      sign = tokens.next();
    }
    if (!tokens.at(Kind.NUMBER) && !tokens.at(Kind.TEXT)) {
      throw tokens.expected("a number, or a date or timestamp in single quotes,");
    }
    String text = sign + tokens.next();
    Object value;
    Object stored;
    try {
      value = Conversions.parse(text, written);
      stored = requireNonNull(Assignment.convert(value, column));
    } catch (TacitException e) {
      throw tokens.error(offset, e.code(), String.valueOf(e.getMessage()));
    }
    boolean converted = (value instanceof Instant) != (stored instanceof Instant);
    if ((!converted && Values.compare(value, stored) != 0)
        || (stored instanceof BigDecimal number
            && number.precision() > column.type().precision())) {
      throw invalid(
          offset,
          "This bound is not a value of " + column.type() + ". Change the bound or the type.");
    }
    return stored;
  }

  private TacitException invalid(int offset, String message) {
    return tokens.error(offset, ErrorCode.INVALID_QUERY, message);
  }

  private TacitException unsupported(String message) {
    return tokens.error(ErrorCode.UNSUPPORTED, message);
  }
}
