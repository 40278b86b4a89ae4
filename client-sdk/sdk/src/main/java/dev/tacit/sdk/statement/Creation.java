package dev.tacit.sdk.statement;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.change.NewTable;
import dev.tacit.sdk.change.Rows;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.ColumnSpec;
import dev.tacit.sql.change.Defaults;
import dev.tacit.sql.change.ZonedLiterals;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE. */
final class Creation {
  private Creation() {}

  static boolean isAbsent(Workspace work, String name, boolean mayExist) {
    boolean exists = work.snapshot().find(name).isPresent();
    if (exists && !mayExist) {
      throw new TacitException(
          ErrorCode.TABLE_EXISTS,
          "Table " + name + " exists. Drop it first, or choose another name.");
    }
    return !exists;
  }

  static void table(Workspace work, Change.Create create) {
    if (!isAbsent(work, create.table(), create.ifAbsent())) {
      return;
    }
    NewTable table =
        NewTable.of(
            work,
            create.table(),
            create.columns().stream().map(spec -> definition(spec, create.constraints())).toList(),
            create.depth(),
            create.security());
    for (ColumnSpec column : create.columns()) {
      table.declarations = declare(table.declarations, column);
    }
    TableShape shape = table.shape();
    // A reference to the table itself needs its keys.
    for (Constraint written :
        create.constraints().stream()
            .sorted(Comparator.comparing(constraint -> !(constraint instanceof Constraint.Key)))
            .toList()) {
      table.declarations =
          TableConstraints.with(
              table.declarations,
              TableConstraints.resolve(work, written, shape, table.declarations),
              shape.name());
    }
    table.write(work, Rows.NONE);
    TableConstraints.tellParents(work, shape.name(), table.declarations.references());
  }

  static NewTable.Definition definition(ColumnSpec spec, List<Constraint> constraints) {
    return NewTable.Definition.of(
        spec,
        spec.notNull()
            || constraints.stream()
                .anyMatch(
                    constraint ->
                        constraint instanceof Constraint.Key key
                            && key.primary()
                            && key.columns().stream().anyMatch(spec.name()::equalsIgnoreCase)));
  }

  /** With a column's default or identity. */
  static Declarations declare(Declarations declared, ColumnSpec spec) {
    ColumnSpec.Identity identity = spec.identity();
    return identity != null
        ? declared.withSequence(spec.name(), Declarations.Sequence.fresh(identity))
        : withDefault(declared, new Column(spec.name(), spec.type(), true), spec.defaultSql());
  }

  /** A default that does not suit its column is refused now. */
  static Declarations withDefault(Declarations declared, Column column, @Nullable String sql) {
    return declared.withDefault(
        column.name(),
        sql == null
            ? null
            : ZonedLiterals.fix(
                sql,
                text -> {
                  Expr.Literal value = Defaults.of(text).get();
                  return Collections.singletonList(
                      Assignment.convert(value.value(), value.type(), column));
                }));
  }

  /** CREATE TABLE AS. Returns the number of rows. */
  static long fromQuery(Scope scope, Change.CreateAs create) {
    Workspace work = scope.work();
    if (!isAbsent(work, create.table(), create.ifAbsent())) {
      return 0;
    }
    List<Column> queried = scope.columns(create.query().get());
    NewTable table =
        NewTable.of(
            work,
            create.table(),
            columns(queried, create.columns()),
            create.depth(),
            create.security());
    List<List<@Nullable Object>> rows =
        create.empty() ? List.of() : scope.all(create.query()).rows();
    work.activity.pacer.end();
    Rows stored =
        sink ->
            rows.forEach(
                row -> {
                  List<@Nullable Object> values = new ArrayList<>();
                  IntStream.range(0, queried.size())
                      .forEach(
                          i ->
                              values.add(
                                  Assignment.convert(
                                      row.get(i),
                                      queried.get(i).type(),
                                      table.columns.get(i).column())));
                  sink.accept(values);
                });
    table.write(
        work,
        stored.paddedBy(
            create.empty()
                ? 0
                : RowInsertion.padded(rows.size(), table.chunkRows()) - rows.size()));
    return rows.size();
  }

  /** Those of a query, with new names for the first. */
  static List<NewTable.Definition> columns(List<Column> queried, List<String> names) {
    if (names.size() > queried.size()) {
      throw new TacitException(
          ErrorCode.SYNTAX_ERROR,
          "There are more names than the query has columns. Give at most " + queried.size() + ".");
    }
    List<NewTable.Definition> columns = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : queried) {
      String name = columns.size() < names.size() ? names.get(columns.size()) : column.name();
      if (!seen.add(name)) {
        throw new TacitException(
                ErrorCode.INVALID_QUERY, "Two columns are named " + name + ". Name them with AS.")
            .as(SqlState.DUPLICATE_COLUMN);
      }
      columns.add(NewTable.Definition.of(name, column.type()));
    }
    return columns;
  }
}
