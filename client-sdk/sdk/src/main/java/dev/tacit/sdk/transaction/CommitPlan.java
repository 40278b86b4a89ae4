package dev.tacit.sdk.transaction;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.trust.Pin;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.SealedLogs;
import dev.tacit.sdk.vault.Vault;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a commit says of each table, and what the client keeps of it once it is made. */
final class CommitPlan {
  final List<Commit.Table> tables = new ArrayList<>();

  private final Vault vault;
  private final TransactionState state;
  private final Activity activity;
  private final List<Runnable> pins = new ArrayList<>();
  private final List<String> full = new ArrayList<>();
  private final Set<String> behind = new LinkedHashSet<>();

  CommitPlan(Vault vault, TransactionState state, Activity activity) {
    this.vault = vault;
    this.state = state;
    this.activity = activity;
    Set<String> names = state.dependencies(activity);
    Snapshot before = state.hold.snapshot;
    List<TableInfo> others =
        before.tables().stream().filter(table -> !names.contains(table.name())).toList();
    for (String name : names) {
      TableInfo old = before.find(name).orElse(null);
      Commit.Table unchanged =
          new Commit.Table(
              name,
              old == null ? null : old.version(),
              old == null ? LogHead.EMPTY : before.log(old.name()),
              false,
              null,
              Map.of(),
              null);
      TableEdit edit = state.edits.get(name);
      tables.add(
          edit == null
              ? unchanged
              : edit.table() == null
                  ? dropped(unchanged)
                  : changed(unchanged, edit, edit.table(), others));
    }
  }

  private Commit.Table dropped(Commit.Table old) {
    if (old.version() != null) {
      Pin pin = vault.pins.pin(old.name(), activity);
      pins.add(() -> vault.pins.dropped(old.name(), pin, activity));
    }
    return new Commit.Table(old.name(), old.version(), old.log(), true, null, Map.of(), null);
  }

  private Commit.Table changed(
      Commit.Table old, TableEdit edit, TableInfo info, List<TableInfo> others) {
    OpenTable table = state.outline(info, activity);
    SealedLogs.Appended appended =
        edit.pending().records == 0 ? null : SealedLogs.seal(table, TransactionState.merged(table));
    Log log = appended == null ? table.log : appended.log();
    pins.add(() -> vault.committed(info, table, log, activity));
    if (vault.logBound.isPassedBy(log.size, log.bytes)) {
      full.add(info.name());
    }
    if (edit.replaced()) {
      noteViews(table);
    }
    return new Commit.Table(
        info.name(),
        old.version(),
        old.log(),
        false,
        edit.replaced() ? info.version() : null,
        edit.replaced() ? table.shape.peerVersions(others) : Map.of(),
        appended == null ? null : appended.record());
  }

  /** A copy under another key stands in for the versions before it. */
  private void noteViews(OpenTable table) {
    Snapshot after = state.snapshot();
    String name = table.shape.name();
    long version = after.find(name).orElseThrow().version();
    for (TableInfo view : after.builtFrom(name)) {
      Long builtOn = view.sources().get(name);
      if (!Objects.equals(builtOn, version) && !table.sameRowsAs.contains(builtOn)) {
        behind.add(view.name());
      }
    }
  }

  Transaction.Committed acknowledge(List<Transaction.Folded> folds) {
    pins.forEach(Runnable::run);
    return new Transaction.Committed(full, List.copyOf(behind), folds);
  }
}
