package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.SealedCoding;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.RowChange;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the statements that make and change encrypted tables. */
public final class Changes {
  private Changes() {}

  /** Returns the rows that it inserted, updated or deleted. */
  public static long run(Vault vault, Change change, ChangeProgress progress, Activity activity) {
    return Transaction.run(
        vault,
        progress,
        activity,
        transaction -> {
          if (change instanceof Change.Insert insert) {
            return insert(transaction, insert);
          } else if (change instanceof Change.Modify modify) {
            RowChange resolved = modify.resolve(transaction.snapshot);
            return new Modification(transaction.open(change.table()), resolved)
                .run(transaction, activity.pacer);
          } else if (change instanceof Change.Create create) {
            create(transaction, create);
          } else if (change instanceof Change.CreateView create) {
            if (isAbsent(transaction, create.table(), create.ifAbsent())) {
              new ViewBuild(
                      create.table(),
                      create.definition(),
                      create.depth(),
                      create.security(),
                      UnaryOperator.identity())
                  .run(transaction, activity);
            }
          } else if (change instanceof Change.Drop drop) {
            drop(vault, transaction.snapshot, drop, activity);
          } else if (change instanceof Change.Trust) {
            vault.trust(change.table(), transaction.snapshot, activity);
          } else {
            maintain(transaction, change, activity);
          }
          return 0L;
        });
  }

  /** ALTER, VACUUM and REFRESH. On a view, each builds it again. */
  private static void maintain(Transaction transaction, Change change, Activity activity) {
    StoredRows base = transaction.open(change.table());
    Change.AlterTable settings =
        change instanceof Change.AlterTable alter
            ? alter
            : new Change.AlterTable(change.table(), null, null);
    UnaryOperator<ColumnShape> reshape =
        change instanceof Change.AlterColumn alter
            ? reshaping(base.table.shape, alter)
            : UnaryOperator.identity();
    if (base.table.definition != null || change instanceof Change.Refresh) {
      ViewBuild.of(base.table)
          .with(settings.depth(), settings.security(), reshape)
          .run(transaction, activity);
    } else if (change instanceof Change.AlterColumn alter) {
      int column = base.table.shape.indexOf(alter.column());
      Draft draft = Draft.on(base, Set.of(column), reshape);
      if (draft.codings.get(column).shape().coded() && !base.table.shape.stored(column).coded()) {
        draft.admitStored(base, column);
      }
      transaction.commit(draft, Edit.NONE, Rows.NONE, base.table.batches);
    } else {
      rebuild(transaction, base, settings);
    }
  }

  private static void drop(Vault vault, Snapshot snapshot, Change.Drop drop, Activity activity) {
    Optional<TableInfo> table = snapshot.find(drop.table());
    if (drop.view() && table.filter(found -> !found.view()).isPresent()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          drop.table() + " is a table, and not a materialized view. Use DROP TABLE.");
    }
    if (!drop.ifExists() || table.isPresent()) {
      vault.drop(drop.table(), activity);
    }
  }

  private static boolean isAbsent(Transaction transaction, String name, boolean mayExist) {
    boolean exists = transaction.snapshot.find(name).isPresent();
    if (exists && !mayExist) {
      throw new TacitException(
          ErrorCode.TABLE_EXISTS,
          "Table " + name + " exists. Drop it first, or choose another name.");
    }
    return !exists;
  }

  private static void create(Transaction transaction, Change.Create create) {
    if (isAbsent(transaction, create.table(), create.ifAbsent())) {
      int security = Objects.requireNonNullElse(create.security(), TableRings.DEFAULT_SECURITY);
      int depth = Objects.requireNonNullElse(create.depth(), TableRings.DEFAULT_DEPTH);
      TableKey key = transaction.newKey(security, depth);
      Draft draft =
          new Draft(
              create.table(),
              null,
              create.columns().stream()
                  .map(
                      spec ->
                          Codings.blank(
                              new Column(spec.name(), spec.type(), !spec.notNull()),
                              spec.roles(),
                              spec.domain(),
                              new SealedCoding.Declared(
                                  spec.notNull(), ordinal(spec.min()), ordinal(spec.max())),
                              key.ring()))
                  .toList());
      transaction.commit(draft, key, depth, Edit.NONE, Rows.NONE, Batches.NONE);
    }
  }

  private static @Nullable BigDecimal ordinal(@Nullable Object value) {
    return value == null ? null : Values.ordinal(value);
  }

  private static long insert(Transaction transaction, Change.Insert insert) {
    StoredRows base = transaction.open(insert.table());
    TableShape shape = base.table.shape;
    List<Integer> targets =
        insert.columns().isEmpty()
            ? IntStream.range(0, shape.columns().size()).boxed().toList()
            : insert.columns().stream().map(shape::indexOf).toList();
    if (insert.rows().get(0).size() != targets.size()
        || Set.copyOf(targets).size() < targets.size()) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "Each row must have one value for each of "
              + targets.size()
              + " different columns. List the columns that you give after the table's name.");
    }
    Rows rows =
        sink ->
            insert
                .rows()
                .forEach(
                    literals -> {
                      List<@Nullable Object> row =
                          Arrays.asList(new Object[shape.columns().size()]);
                      for (int i = 0; i < targets.size(); i++) {
                        row.set(
                            targets.get(i),
                            Assignment.convert(
                                literals.get(i).value(),
                                literals.get(i).type(),
                                shape.stored(targets.get(i)).column()));
                      }
                      sink.accept(row);
                    });
    Draft draft = Draft.on(base, base.allColumns(), UnaryOperator.identity());
    try {
      draft.admit(rows);
      transaction.commit(draft, Edit.NONE, rows, base.table.batches);
    } catch (TacitException e) {
      throw draft.refuses(e)
          ? transaction.refuse(base, insert.rows().size(), base.table.batches, e)
          : e;
    }
    return insert.rows().size();
  }

  private static UnaryOperator<ColumnShape> reshaping(TableShape table, Change.AlterColumn alter) {
    String name = table.column(alter.column()).name();
    return old ->
        !old.name().equals(name)
            ? old
            : alter.roles() != null
                ? old.withRoles(alter.roles())
                : (old.lean() == null ? old : old.withRoles(Codings.suitable(old.column().type())))
                    .withDomain(alter.domain());
  }

  /**
   * Writes the live rows as a new table, which drops deleted rows and narrows the codings to what
   * is left.
   */
  private static void rebuild(Transaction transaction, StoredRows old, Change.AlterTable alter) {
    OpenTable table = old.table;
    int depth = Objects.requireNonNullElse(alter.depth(), table.shape.encryption().depth());
    TableKey key = transaction.key(table, alter.security(), depth);
    Draft draft =
        new Draft(
            table.shape.name(),
            null,
            IntStream.range(0, old.live())
                .mapToObj(table::outline)
                .map(
                    coding ->
                        Codings.blank(
                            coding.shape().column(),
                            coding.shape().lean() == null ? coding.shape().roles() : null,
                            coding.shape().domain(),
                            coding.sealedPart().declared(),
                            key.ring()))
                .toList());
    Rows rows = old.liveRows(old.allColumns());
    draft.admit(rows);
    transaction.commit(draft, key, depth, Edit.NONE, rows, table.batches);
  }
}
