package dev.tacit.sdk.statement;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Identity;
import dev.tacit.sdk.change.Fold;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.change.NewTable;
import dev.tacit.sdk.change.Referrers;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.change.Alteration;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.ColumnSpec;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * ALTER TABLE and COMMENT. A change to a table's columns or its name writes it anew, since its
 * pages and planes are bound to those.
 */
final class Alterations {
  private final Scope scope;
  private final Workspace work;
  private final OpenTable table;
  private final String name;

  private Alterations(Scope scope, OpenTable table) {
    this.scope = scope;
    this.work = scope.work();
    this.table = table;
    this.name = table.shape.name();
  }

  static void run(Scope scope, Alteration alteration) {
    Workspace work = scope.work();
    if (alteration instanceof Alteration.Settings settings) {
      Maintenance.rewrite(work, settings.table(), settings.depth(), settings.security());
    } else if (alteration instanceof Alteration.ColumnUse use) {
      Maintenance.setUse(work, use);
    } else if (alteration instanceof Alteration.AddConstraint addition) {
      TableConstraints.add(work, addition);
    } else if (alteration instanceof Alteration.DropConstraint drop) {
      TableConstraints.drop(work, drop);
    } else if (alteration instanceof Alteration.Comment comment) {
      OpenTable table = work.open(comment.table());
      Fold.declare(
          work,
          table,
          table.declarations.withComment(
              comment.column().isEmpty() ? "" : table.shape.column(comment.column()).name(),
              comment.text()));
    } else {
      new Alterations(scope, work.openTable(alteration.table())).run(alteration);
    }
  }

  private void run(Alteration alteration) {
    if (alteration instanceof Alteration.SetDefault set) {
      Column column = table.shape.column(set.column()).column();
      Fold.declare(
          work,
          table,
          Creation.withDefault(
              table.declarations.withSequence(column.name(), null), column, set.sql()));
    } else if (alteration instanceof Alteration.SetNotNull set) {
      setNotNull(table.shape.indexOf(set.column()), set.notNull());
    } else if (alteration instanceof Alteration.AddIdentity addition) {
      addIdentity(table.shape.column(addition.column()).column(), addition.identity());
    } else if (alteration instanceof Alteration.Restart restart) {
      restart(table.shape.column(restart.column()).name(), restart.next());
    } else if (alteration instanceof Alteration.SetType set) {
      setType(table.shape.indexOf(set.column()), set.type());
    } else if (alteration instanceof Alteration.AddColumn addition) {
      if (!addition.ifAbsent() || !has(addition.column().name())) {
        add(addition.column(), addition.constraints());
      }
    } else if (alteration instanceof Alteration.DropColumn drop) {
      if (!drop.ifExists() || has(drop.column())) {
        drop(table.shape.indexOf(drop.column()), drop.cascade());
      }
    } else if (alteration instanceof Alteration.RenameColumn rename) {
      rename(table.shape.indexOf(rename.column()), rename.name());
    } else {
      rename(((Alteration.RenameTable) alteration).name());
    }
  }

  private boolean has(String column) {
    return table.shape.columns().stream().anyMatch(own -> own.name().equalsIgnoreCase(column));
  }

  private void requireFree(String column) {
    if (has(column)) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "Table " + name + " has a column " + column + ". Choose another name.")
          .as(SqlState.DUPLICATE_COLUMN);
    }
  }

  private void setNotNull(int column, boolean notNull) {
    String spelled = table.shape.stored(column).name();
    if (!notNull
        && table
            .declarations
            .primaryKey()
            .filter(key -> key.columns().contains(spelled))
            .isPresent()) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "Column " + spelled + " is in the primary key. Drop that first.")
          .as(SqlState.INVALID_DEFINITION);
    } else if (notNull
        && Streams.stream(LiveRows.of(table, Set.of(column)).rows())
                .filter(row -> row.get(column) == null)
                .count()
            > 0) {
      throw new TacitException(
              ErrorCode.CONSTRAINT, "Column " + spelled + " has a NULL. UPDATE those rows first.")
          .as(SqlState.NOT_NULL_VIOLATION);
    }
    Fold.setNotNull(work, table, column, notNull);
  }

  private void addIdentity(Column column, ColumnSpec.Identity identity) {
    Declarations declared = table.declarations;
    if (column.type().kind() != DataType.Kind.INTEGER
        || declared.defaults().containsKey(column.name())
        || declared.sequences().containsKey(column.name())) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "An identity needs a column of whole numbers that has no default. Change "
                  + column.name()
                  + " first, or RESTART the identity that it has.")
          .as(SqlState.INVALID_DEFINITION);
    }
    Fold.declare(
        work, table, declared.withSequence(column.name(), Declarations.Sequence.fresh(identity)));
  }

  private void restart(String column, @Nullable Long next) {
    Declarations.Sequence old = table.declarations.sequences().get(column);
    if (old == null) {
      throw new TacitException(
              ErrorCode.INVALID_QUERY,
              "Column "
                  + column
                  + " does not number its rows. Give it ADD GENERATED BY DEFAULT AS IDENTITY"
                  + " first.")
          .as(SqlState.INVALID_DEFINITION);
    }
    Fold.declare(
        work,
        table,
        table.declarations.withSequence(
            column, new Declarations.Sequence(Seal.randomId(), old.identity(), next)));
  }

  /** No value may change, so every key and reference still holds. */
  private void setType(int column, DataType type) {
    NewTable next = NewTable.like(work, table, null, null);
    Column old = next.columns.get(column).column();
    if (!Stream.of(old.type(), type).allMatch(one -> one.numeric() && !one.floating())
        && !Stream.of(old.type(), type)
            .allMatch(one -> one.characters() && !one.is(Declared.CHAR))) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "A column's type changes only among whole numbers and decimals, or among VARCHAR and"
              + " TEXT. Add a column of the new type, UPDATE it, and drop the old one.");
    }
    next.columns.set(column, next.columns.get(column).typed(type));
    Column fresh = next.columns.get(column).column();
    Views.protect(scope, next.shape(), false);
    next.declarations =
        Creation.withDefault(
            next.declarations, fresh, next.declarations.defaults().get(old.name()));
    next.write(
        work,
        sink -> {
          for (List<@Nullable Object> row : LiveRows.of(table).rows()) {
            List<@Nullable Object> converted = new ArrayList<>(row);
            converted.set(column, Assignment.convert(row.get(column), old.type(), fresh));
            if (!Objects.equals(Identity.of(row.get(column)), Identity.of(converted.get(column)))) {
              throw new TacitException(
                  ErrorCode.CONSTRAINT,
                  "A value of column "
                      + old.name()
                      + " would change as "
                      + type
                      + ". Round or cut the values with an UPDATE first.");
            }
            sink.accept(converted);
          }
        });
  }

  private void add(ColumnSpec spec, List<Constraint> constraints) {
    requireFree(spec.name());
    NewTable next = NewTable.like(work, table, null, null);
    NewTable.Definition column = Creation.definition(spec, constraints);
    next.columns.add(column);
    next.declarations = Creation.declare(next.declarations, spec);
    Views.protect(scope, next.shape(), false);
    int count = Math.toIntExact(table.liveRows());
    // The rows are read twice, and must get the same values.
    List<Expr.Literal> values =
        Stream.generate(Proposals.values(work, next.declarations, spec.name(), count))
            .limit(count)
            .toList();
    next.write(
        work,
        sink -> {
          Iterator<Expr.Literal> given = values.iterator();
          for (List<@Nullable Object> row : LiveRows.of(table).rows()) {
            Expr.Literal value = given.next();
            List<@Nullable Object> wider = new ArrayList<>(row);
            wider.add(Assignment.convert(value.value(), value.type(), column.column()));
            sink.accept(wider);
          }
        });
    constraints.forEach(
        constraint ->
            TableConstraints.add(
                work, new Alteration.AddConstraint(name, constraint, false, false)));
  }

  private void drop(int column, boolean cascade) {
    String spelled = table.shape.stored(column).name();
    if (table.shape.columns().size() == 1) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "Column "
              + spelled
              + " is the last of "
              + name
              + ". Add another first, or drop the table.");
    }
    NewTable next = NewTable.like(work, table, null, null);
    next.columns.remove(column);
    Views.protect(scope, next.shape(), cascade);
    next.declarations =
        TableConstraints.without(
                work, table, constraint -> constraint.columns().contains(spelled), cascade)
            .withDefault(spelled, null)
            .withSequence(spelled, null)
            .withComment(spelled, null);
    next.write(
        work,
        sink ->
            LiveRows.of(table)
                .rows()
                .forEach(
                    row -> {
                      List<@Nullable Object> narrower = new ArrayList<>(row);
                      narrower.remove(column);
                      sink.accept(narrower);
                    }));
  }

  private void rename(int column, String fresh) {
    String old = table.shape.stored(column).name();
    if (!old.equalsIgnoreCase(fresh)) {
      requireFree(fresh);
    }
    NewTable next = NewTable.like(work, table, null, null);
    next.columns.set(column, next.columns.get(column).named(fresh));
    Views.protect(scope, next.shape(), false);
    Renaming renaming = new Renaming(name, name, old, fresh);
    next.declarations = renaming.inOwn(table.declarations);
    writeRenamed(next, renaming);
  }

  private void rename(String fresh) {
    work.snapshot().requireNoDependents(name);
    boolean moves = !name.equalsIgnoreCase(fresh) && Creation.isAbsent(work, fresh, false);
    NewTable next = NewTable.like(work, table, null, null);
    Renaming renaming = new Renaming(name, fresh, "", "");
    next.name = fresh;
    next.declarations = renaming.inOwn(table.declarations);
    writeRenamed(next, renaming);
    if (moves) {
      work.snapshot()
          .cubesOf(name)
          .forEach(
              cube ->
                  work.progress.note(
                      "Cube "
                          + cube.cubeId()
                          + " is dropped, since its query names "
                          + name
                          + ". Prepare it again with the new name."));
      work.transaction.drop(work.listed(name));
    }
    TableConstraints.tellParents(work, fresh, next.declarations.references());
  }

  private void writeRenamed(NewTable next, Renaming renaming) {
    List<String> children =
        Referrers.of(work, name).stream()
            .map(Referrers.Referrer::table)
            .distinct()
            .filter(child -> !child.equals(name))
            .toList();
    next.write(work, LiveRows.of(table).rows()::forEach);
    children.stream()
        .map(work::open)
        .toList()
        .forEach(child -> Fold.declare(work, child, renaming.inOthers(child.declarations)));
  }
}
