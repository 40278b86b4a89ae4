package dev.tacit.sdk.statement;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.change.Fold;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.change.Referrers;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.constraint.ConstraintRules;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.constraint.RowFinder;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.change.Alteration;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.function.Predicate;

/** Adds and drops the constraints and indexes of a table. */
final class TableConstraints {
  private TableConstraints() {}

  static Constraint resolve(
      Workspace work, Constraint written, TableShape table, Declarations declared) {
    Constraint resolved =
        ConstraintRules.resolve(
            written,
            table,
            declared,
            name -> {
              if (name.equalsIgnoreCase(table.name())) {
                return new ConstraintRules.Parent(table, declared);
              }
              OpenTable parent = work.openTable(name);
              return new ConstraintRules.Parent(parent.shape, parent.declarations);
            });
    if (resolved instanceof Constraint.Reference reference
        && reference.onDelete() != Constraint.OnDelete.REFUSE
        && follows(work, reference.table(), table.name())) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "A DELETE from "
              + table.name()
              + " would come back to it, and the service would see how often. Leave out ON DELETE,"
              + " and delete the rows that refer to others first.");
    }
    return resolved;
  }

  /** Whether a DELETE from the second table reaches the first. */
  private static boolean follows(Workspace work, String table, String deleted) {
    return table.equalsIgnoreCase(deleted)
        || work.find(table).stream()
            .flatMap(open -> open.declarations.references().stream())
            .anyMatch(
                reference ->
                    reference.onDelete() != Constraint.OnDelete.REFUSE
                        && follows(work, reference.table(), deleted));
  }

  static Declarations with(Declarations declared, Constraint added, String table) {
    return added instanceof Constraint.Reference reference && reference.table().equals(table)
        ? declared.with(added).withReferrer(table)
        : declared.with(added);
  }

  /**
   * Each gets a new version, so that no transaction which did not know of the reference can commit.
   */
  static void tellParents(Workspace work, String table, List<Constraint.Reference> references) {
    references.stream()
        .map(Constraint.Reference::table)
        .distinct()
        .filter(parent -> !parent.equals(table))
        .flatMap(parent -> work.find(parent).stream())
        .toList()
        .forEach(parent -> Fold.declare(work, parent, parent.declarations.withReferrer(table)));
  }

  static void add(Workspace work, Alteration.AddConstraint addition) {
    Constraint written = addition.constraint();
    String name = written.name();
    OpenTable table =
        written instanceof Constraint.Index && work.listed(addition.table()).view()
            ? work.open(addition.table())
            : work.openTable(addition.table());
    if (name != null && addition.index() && table.declarations.named(name).isPresent()) {
      if (addition.ifAbsent()) {
        return;
      }
      throw new TacitException(
          ErrorCode.TABLE_EXISTS,
          "Index " + name + " exists. Drop it first, or choose another name.");
    }
    Constraint added = resolve(work, written, table.shape, table.declarations);
    if (!(added instanceof Constraint.Index)) {
      work.claim(table.shape.name());
      Integrity integrity =
          new Integrity(
              table.shape,
              Declarations.NONE.with(added),
              Integrity.Columns.inserted(table.shape),
              work::find);
      LiveRows.of(table, integrity.reads()).rows().forEach(integrity::add);
      HeldFailure failure = new HeldFailure();
      integrity.verify(RowFinder.NONE, LiveRows.FINDER, failure);
      failure.raise();
    }
    Fold.declare(work, table, with(table.declarations, added, table.shape.name()));
    if (added instanceof Constraint.Reference reference) {
      tellParents(work, table.shape.name(), List.of(reference));
    }
  }

  static void drop(Workspace work, Alteration.DropConstraint drop) {
    OpenTable table = work.open(drop.table());
    Constraint dropped = table.declarations.named(drop.name()).orElse(null);
    if (dropped != null) {
      Fold.declare(work, table, without(work, table, dropped::equals, drop.cascade()));
    } else if (!drop.ifExists()) {
      throw new TacitException(
          ErrorCode.NOT_FOUND,
          "Table "
              + table.shape.name()
              + " has no constraint "
              + drop.name()
              + ". `tacit describe` lists them.");
    }
  }

  /**
   * A table's declarations without some constraints. The references that need one of those go too,
   * or refuse it.
   */
  static Declarations without(
      Workspace work, OpenTable table, Predicate<Constraint> dropped, boolean cascade) {
    Declarations rest = table.declarations.without(dropped);
    for (Referrers.Referrer referrer : Referrers.of(work, table.shape.name())) {
      boolean own = referrer.table().equals(table.shape.name());
      if (rest.keys().stream()
              .noneMatch(key -> ConstraintRules.isOn(key, referrer.reference().key()))
          && !(own && dropped.test(referrer.reference()))) {
        if (!cascade) {
          throw Referrers.refusal(referrer, "Add CASCADE to drop that too.");
        } else if (own) {
          rest = rest.without(referrer.reference()::equals);
        } else {
          dropReference(work, referrer);
        }
      }
    }
    return rest;
  }

  static void dropReference(Workspace work, Referrers.Referrer referrer) {
    OpenTable child = work.open(referrer.table());
    Fold.declare(work, child, child.declarations.without(referrer.reference()::equals));
  }

  static void dropIndex(Workspace work, Change.DropIndex drop) {
    List<String> owners =
        work.snapshot().tables().stream()
            .map(TableInfo::name)
            .filter(
                table ->
                    Referrers.declarations(work, table)
                        .named(drop.table())
                        .filter(
                            found ->
                                found instanceof Constraint.Index
                                    || (found instanceof Constraint.Key key && !key.primary()))
                        .isPresent())
            .toList();
    if (owners.size() == 1) {
      drop(work, new Alteration.DropConstraint(owners.get(0), drop.table(), false, drop.cascade()));
    } else if (!owners.isEmpty() || !drop.ifExists()) {
      throw new TacitException(
          ErrorCode.NOT_FOUND,
          owners.isEmpty()
              ? "There is no index " + drop.table() + ". `tacit describe` lists those of a table."
              : "Several tables have an index "
                  + drop.table()
                  + ". Drop one with ALTER TABLE DROP CONSTRAINT.");
    }
  }
}
