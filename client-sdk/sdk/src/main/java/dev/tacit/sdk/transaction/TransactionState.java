package dev.tacit.sdk.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.Hold;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables as a transaction has them at one point. It is immutable, so it also serves as a
 * savepoint.
 */
public final class TransactionState implements TableSource.Fixed {
  final Hold hold;

  /** By name, in any case. */
  final NavigableMap<String, TableEdit> edits;

  private final Vault vault;
  private final @Nullable String upload;

  /** Shared by all states of a transaction. */
  private final AtomicReference<List<TableInfo>> publicTables;

  TransactionState(Vault vault, Hold hold) {
    this(
        vault,
        hold,
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
        null,
        new AtomicReference<>(ofKind(hold.snapshot, false).toList()));
  }

  private TransactionState(
      Vault vault,
      Hold hold,
      NavigableMap<String, TableEdit> edits,
      @Nullable String upload,
      AtomicReference<List<TableInfo>> publicTables) {
    this.vault = vault;
    this.hold = hold;
    this.edits = edits;
    this.upload = upload;
    this.publicTables = publicTables;
  }

  private static Stream<TableInfo> ofKind(Snapshot snapshot, boolean encrypted) {
    return snapshot.tables().stream().filter(table -> (table.encryption() != null) == encrypted);
  }

  TransactionState with(TableEdit edit) {
    NavigableMap<String, TableEdit> changed = new TreeMap<>(edits);
    changed.put(edit.name(), edit);
    return new TransactionState(vault, hold, changed, upload, publicTables);
  }

  TransactionState stagingIn(String id) {
    return new TransactionState(vault, hold, edits, id, publicTables);
  }

  /** The same edits, after another snapshot. */
  TransactionState on(Hold other) {
    return new TransactionState(vault, other, edits, upload, publicTables);
  }

  /** What it has done to a table so far, which may be nothing. */
  TableEdit edit(TableInfo table) {
    return edits.getOrDefault(
        table.name(), new TableEdit(table.name(), table, false, Log.UNSEALED));
  }

  /** A pending record counts as one of the log. */
  @Override
  public Snapshot snapshot() {
    Snapshot tables = hold.snapshot;
    if (!ofKind(tables, false).toList().equals(publicTables.get())) {
      List<TableInfo> encrypted = ofKind(tables, true).toList();
      Snapshot held = new Snapshot(encrypted);
      tables =
          new Snapshot(
              Stream.concat(
                      encrypted.stream(),
                      requireNonNull(publicTables.get()).stream()
                          .filter(table -> held.find(table.name()).isEmpty()))
                  .toList(),
              tables.catalog(),
              tables.logs(),
              tables.capacity());
    }
    for (TableEdit edit : edits.values()) {
      TableInfo table = edit.table();
      LogHead log = edit.replaced() ? LogHead.EMPTY : tables.log(edit.name());
      tables =
          table == null
              ? tables.without(edit.name())
              : tables.with(
                  table,
                  edit.pending().size.slots() > 0 ? new LogHead(log.records() + 1, "") : log);
    }
    return tables;
  }

  @Override
  public void refreshPublic(Activity activity) {
    publicTables.set(ofKind(vault.store.snapshot(activity), false).toList());
  }

  @Override
  public OpenTables open(Collection<TableInfo> tables, Activity activity) {
    List<Store.Reader> own = new ArrayList<>();
    Supplier<Store.Reader> reader =
        Suppliers.memoize(
            () -> {
              Store.Reader held = hold.reader(activity);
              if (tables.stream().noneMatch(table -> edit(table).replaced())) {
                return held;
              }
              own.add(
                  vault.store.read(
                      new Versions(
                          Vault.versions(tables),
                          List.of(held.held().id(), requireNonNull(upload))),
                      activity));
              return own.get(0);
            });
    Runnable release = () -> own.forEach(Store.Reader::close);
    try {
      Map<String, OpenTable> opened = new HashMap<>();
      for (TableInfo table : tables) {
        TableEdit edit = edit(table);
        // A staged version is this client's own, and no other may know of it yet.
        OpenTable base =
            edit.replaced()
                ? vault.unseal(table, LogHead.EMPTY, reader, open -> {})
                : hold.open(table, reader, activity);
        opened.put(table.name(), base.withPending(edit.pending()));
      }
      return new OpenTables(reader, opened, release);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  /** The tables, each with its live rows if it opens. It pins those that would not be refused. */
  public List<TableInfo> list(Activity activity) {
    hold.snapshot.tables().forEach(table -> vault.pins.note(table, activity));
    return snapshot().tables().stream()
        .filter(table -> !table.cube())
        .map(table -> table.encryption() == null ? table : counted(table, activity))
        .toList();
  }

  private TableInfo counted(TableInfo table, Activity activity) {
    try {
      return table.withRows(outline(table, activity).liveRows());
    } catch (TacitException e) {
      if (!leavesSealed(e)) {
        throw e;
      }
      return table;
    }
  }

  /** Whether a listing goes on after that failure to open a table. */
  public static boolean leavesSealed(TacitException failure) {
    return Vault.UNOPENED.contains(failure.code()) || failure.code() == ErrorCode.STALE_PLAN;
  }

  /** For what needs no page of the table. */
  public OpenTable outline(TableInfo table, Activity activity) {
    try (OpenTables opened = open(List.of(table), activity)) {
      return opened.get(table.name());
    }
  }

  /** The tables whose rows the edit's references were checked against. */
  Stream<String> neighbours(TableEdit edit, Activity activity) {
    if (edit.table() == null || !edit.writes()) {
      return Stream.empty();
    }
    Declarations declared = outline(edit.table(), activity).declarations;
    return Stream.concat(
        edit.replaced() || edit.pending().size.added() > 0
            ? declared.references().stream().map(Constraint.Reference::table)
            : Stream.empty(),
        edit.replaced() || edit.pending().size.removed() > 0
            ? declared.referencedBy().stream()
            : Stream.empty());
  }

  /** Those that must not have changed when it commits. */
  NavigableSet<String> dependencies(Activity activity) {
    NavigableSet<String> names = new TreeSet<>(edits.navigableKeySet());
    edits.values().forEach(edit -> neighbours(edit, activity).forEach(names::add));
    return names;
  }

  /** Its pending records as one. */
  public static LogRecord merged(OpenTable table) {
    return Corrections.merge(table.pending.since(0), table.shape.rows() + table.log.size.added());
  }
}
