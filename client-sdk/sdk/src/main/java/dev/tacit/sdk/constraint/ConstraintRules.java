package dev.tacit.sdk.constraint;

import com.google.common.collect.Maps;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.change.RowFunctions;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks a constraint as it is written against its tables, and gives it a name and their spellings.
 */
public final class ConstraintRules {
  private ConstraintRules() {}

  /** {@code tables} gives the shape and the declarations of a table that it refers to. */
  public static Constraint resolve(
      Constraint written,
      TableShape table,
      Declarations declared,
      Function<String, Parent> tables) {
    if (written instanceof Constraint.Key key) {
      if (key.primary() && declared.primaryKey().isPresent()) {
        throw invalid(
            SqlState.INVALID_DEFINITION,
            "Table " + table.name() + " has a primary key. Make this one UNIQUE.");
      }
      return key(
          new Constraint.Key(
              name(
                  key,
                  table,
                  declared,
                  key.primary() ? List.of() : key.columns(),
                  key.primary() ? "pkey" : "key"),
              key.columns(),
              key.primary()),
          table);
    } else if (written instanceof Constraint.Reference reference) {
      return reference(
          reference,
          name(reference, table, declared, reference.columns(), "fkey"),
          table,
          tables.apply(reference.table()));
    } else if (written instanceof Constraint.Check check) {
      List<String> read =
          RowFunctions.check(check.sql(), table.info(0)).reads.stream()
              .map(column -> table.stored(column).name())
              .toList();
      // A column that the optimizer finds no need for must still be there to be named.
      List<String> named =
          table.columns().stream()
              .map(ColumnShape::name)
              .filter(
                  name ->
                      read.contains(name)
                          || SqlText.tokens(check.sql())
                              .anyMatch(token -> token.is(name, SqlWriter.name(name))))
              .toList();
      return new Constraint.Check(
          name(check, table, declared, read.size() == 1 ? read : List.of(), "check"),
          RowFunctions.stored(check.sql(), table.info(0)),
          Maps.toMap(named, name -> name));
    }
    return new Constraint.Index(
        name(written, table, declared, written.columns(), "idx"),
        spelled(written.columns(), table));
  }

  /** A table that is referred to. */
  public record Parent(TableShape shape, Declarations declared) {}

  public static Constraint.Key key(Constraint.Key written, TableShape table) {
    List<String> columns = spelled(written.columns(), table);
    if (Set.copyOf(columns).size() < columns.size()) {
      throw invalid(SqlState.DUPLICATE_COLUMN, "A key names a column twice. Name each once.");
    }
    for (String name : columns) {
      DataType type = table.column(name).column().type();
      if (type.is(Declared.INTERVAL) || type.is(Declared.JSONB)) {
        throw new TacitException(
            ErrorCode.UNSUPPORTED,
            "Equal values of "
                + type
                + " can be spelled differently, so "
                + name
                + " cannot be in a key. Use a column of text or numbers.");
      }
    }
    return new Constraint.Key(written.name(), columns, written.primary());
  }

  private static Constraint.Reference reference(
      Constraint.Reference written, String name, TableShape table, Parent parent) {
    List<String> columns = spelled(written.columns(), table);
    List<String> key =
        written.key().isEmpty()
            ? parent.declared.primaryKey().map(Constraint.Key::columns).orElse(List.of())
            : spelled(written.key(), parent.shape);
    if (key.size() != columns.size()
        || parent.declared.keys().stream().noneMatch(unique -> isOn(unique, key))) {
      throw invalid(
          SqlState.INVALID_FOREIGN_KEY,
          "A foreign key names all columns of a key of "
              + parent.shape.name()
              + ", and as many of its own. Give that table a PRIMARY KEY or UNIQUE on them.");
    }
    for (int i = 0; i < key.size(); i++) {
      DataType own = table.column(columns.get(i)).column().type();
      DataType other = parent.shape.column(key.get(i)).column().type();
      if (!own.sameFamily(other)
          || own.floating() != other.floating()
          || (own.temporal() && own.kind() != other.kind())) {
        throw invalid(
            SqlState.INVALID_FOREIGN_KEY,
            "Column "
                + columns.get(i)
                + " is "
                + own
                + ", and the key that it refers to is "
                + other
                + ". Give them one type.");
      }
    }
    return new Constraint.Reference(name, columns, parent.shape.name(), key, written.onDelete());
  }

  /** Whether a key has just those columns, in any order. */
  public static boolean isOn(Constraint.Key key, List<String> columns) {
    return key.columns().size() == columns.size() && columns.containsAll(key.columns());
  }

  public static List<String> spelled(List<String> names, TableShape table) {
    return names.stream().map(name -> table.column(name).name()).toList();
  }

  /** PostgreSQL's, unless it has one. */
  private static String name(
      Constraint written,
      TableShape table,
      Declarations declared,
      List<String> columns,
      String kind) {
    String given = written.name();
    if (given != null && declared.named(given).isPresent()) {
      throw new TacitException(
              ErrorCode.TABLE_EXISTS,
              "Table "
                  + table.name()
                  + " has a constraint or an index "
                  + given
                  + ". Choose another name.")
          .as(SqlState.DUPLICATE_OBJECT);
    }
    String stem =
        Stream.of(List.of(table.name()), columns, List.of(kind))
            .flatMap(List::stream)
            .collect(Collectors.joining("_"));
    return given != null
        ? given
        : IntStream.iterate(0, n -> n + 1)
            .mapToObj(n -> n == 0 ? stem : stem + n)
            .filter(name -> declared.named(name).isEmpty())
            .findFirst()
            .orElseThrow();
  }

  private static TacitException invalid(SqlState state, String message) {
    return new TacitException(ErrorCode.INVALID_QUERY, message).as(state);
  }
}
