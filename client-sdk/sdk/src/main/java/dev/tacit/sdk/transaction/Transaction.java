package dev.tacit.sdk.transaction;

import com.google.common.collect.Sets;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.vault.Hold;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.Vault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Changes against one snapshot, which take effect in one request or not at all. Small ones wait on
 * the client as records, and larger ones on the service as staged versions. It is for one thread at
 * a time.
 */
public final class Transaction implements AutoCloseable {
  /** A statement holds its turn to its end. */
  public static final Duration WHOLE_STATEMENT = Duration.ofDays(1);

  public final Vault vault;
  private final TransactionState start;
  private final List<BooleanSupplier> conditions = new ArrayList<>();
  private final List<Hold> holds = new ArrayList<>();
  private final Set<String> upserted = new HashSet<>();
  private final List<Folded> folds = new ArrayList<>();
  private TransactionState state;
  private Store.@Nullable Upload upload;
  private Store.@Nullable Turn turn;
  private Set<String> claimed = Set.of();

  /**
   * What a commit leaves to do.
   *
   * @param full the tables whose logs are due to be folded
   * @param behind the materialized views and cubes whose tables have other stored rows now
   * @param folds those of the transaction, undone ones included
   */
  public record Committed(List<String> full, List<String> behind, List<Folded> folds) {
    public static final Committed NOTHING = new Committed(List.of(), List.of(), List.of());
  }

  /** What a fold changed in a table's stored rows, between two values of {@link Lineage#rows}. */
  public record Folded(String before, String after, Corrections changes) {}

  private Transaction(Vault vault, Hold hold) {
    this.vault = vault;
    this.start = new TransactionState(vault, hold);
    this.state = start;
    holds.add(hold);
  }

  /** With a turn at those tables, if it names any, for at most that long. */
  public static Transaction begin(
      Vault vault, Set<String> tables, Duration longest, Activity activity) {
    Store.Turn turn = tables.isEmpty() ? null : vault.store.turn(tables, longest, activity);
    try {
      Transaction transaction = new Transaction(vault, vault.holdAll(activity));
      transaction.turn = turn;
      transaction.claimed = tables;
      return transaction;
    } catch (RuntimeException e) {
      Optional.ofNullable(turn).ifPresent(Store.Turn::close);
      throw e;
    }
  }

  /**
   * On the tables as this client last knew them. Its commit tells whether they still are so, and it
   * can read nothing.
   */
  public static Transaction presume(Vault vault) {
    return new Transaction(vault, vault.presume());
  }

  public TransactionState state() {
    return state;
  }

  public boolean writes() {
    return state.edits.values().stream().anyMatch(TableEdit::writes);
  }

  public int pendingRecords() {
    return state.edits.values().stream().mapToInt(edit -> edit.pending().records).sum();
  }

  /** The tables that have pending records. */
  public List<String> logged() {
    return state.edits.values().stream()
        .filter(edit -> edit.pending().size.slots() > 0)
        .map(TableEdit::name)
        .toList();
  }

  /** A table with its pending records, for what needs none of its pages. */
  public OpenTable outline(String name, Activity activity) {
    return state.outline(state.snapshot().find(name).orElseThrow(), activity);
  }

  /** The tables that its commit would change or depend on. */
  public Set<String> dependencies(Activity activity) {
    return Sets.union(state.dependencies(activity), claimed).immutableCopy();
  }

  /** Whether it has begun to upload a version. */
  public boolean staged() {
    return upload != null;
  }

  public void append(TableInfo table, LogRecord record) {
    TableEdit edit = state.edit(table);
    state = state.with(edit.withPending(edit.pending().then(record)));
  }

  /**
   * After ON CONFLICT, a key that another transaction adds first is a reason to run again, and no
   * violation.
   */
  public void noteUpsert(String table) {
    upserted.add(table);
  }

  public Store.Upload upload(Activity activity) {
    if (upload == null) {
      state.hold.reader(activity);
      upload = vault.store.upload(activity);
    }
    return upload.on(activity);
  }

  /** Makes a manifest the table's version, in place of its log and its pending records too. */
  public void stage(Manifest manifest, @Nullable Long base, Activity activity) {
    Store.Upload staging = upload(activity);
    TableInfo table = manifest.shape().info(staging.stage(new Stage(manifest, base)).version());
    vault.staged(table, manifest);
    state =
        state.stagingIn(staging.id()).with(new TableEdit(table.name(), table, true, Log.UNSEALED));
  }

  public void noteFold(Folded fold) {
    folds.add(fold);
  }

  /** Its cubes go with it. */
  public void drop(TableInfo table) {
    state.snapshot().cubesOf(table.name()).forEach(this::drop);
    state = state.with(new TableEdit(table.name(), null, true, Log.UNSEALED));
  }

  /** It fails as STALE_PLAN unless this still holds when it commits. */
  public void require(BooleanSupplier condition) {
    conditions.add(condition);
  }

  /**
   * Undoes what came after a state. Pending records stay, blank, so that the service cannot tell
   * what was undone.
   */
  public void rollBackTo(TransactionState earlier) {
    TransactionState undone = state;
    state = earlier.on(undone.hold);
    for (TableEdit edit : undone.edits.values()) {
      TableInfo table = edit.table();
      if (table != null
          && edit.pending().records > 0
          && state.snapshot().tables().contains(table)) {
        LogSize kept = state.edit(table).pending().size;
        append(
            table,
            LogRecord.blank(
                new LogSize(
                    edit.pending().size.added() - kept.added(),
                    edit.pending().size.removed() - kept.removed())));
      }
    }
  }

  /** Undoes all, as {@link #rollBackTo} does. */
  public void rollBack() {
    rollBackTo(start);
  }

  /** Makes other writers of these tables wait until it ends. */
  public void claim(Set<String> tables, Activity activity) {
    Optional.ofNullable(turn).ifPresent(Store.Turn::close);
    claimed = Sets.union(claimed, tables).immutableCopy();
    turn = vault.store.turn(claimed, WHOLE_STATEMENT, activity);
  }

  /** Claims a table before a long change to it, and fails as STALE_PLAN if that comes too late. */
  public void claimUnchanged(TableInfo table, Activity activity) {
    if (!claimed.contains(table.name()) && !state.edit(table).replaced()) {
      claim(Set.of(table.name()), activity);
      Snapshot now = vault.store.snapshot(activity);
      if (!now.tables().contains(table)
          || !now.log(table.name()).equals(state.hold.snapshot.log(table.name()))) {
        throw TableInfo.changed(table.name());
      }
    }
  }

  /**
   * Moves its changes on top of those that others have committed since its snapshot. If they clash,
   * it is rolled back, and returns why.
   */
  public Optional<TacitException> rebase(Activity activity) {
    Hold fresh = vault.holdAll(activity);
    holds.add(fresh);
    Rebase rebase = new Rebase(state, new TransactionState(vault, fresh), upserted, activity);
    Optional<TacitException> conflict = rebase.conflict();
    state = conflict.isPresent() ? rebase.blanked() : rebase.moved();
    return conflict;
  }

  /** Fails as STALE_PLAN, and is then as it was, if a table that it depends on has changed. */
  public Committed commit(Activity activity) {
    if (!writes()) {
      return Committed.NOTHING;
    }
    activity.checkWanted();
    if (!conditions.stream().allMatch(BooleanSupplier::getAsBoolean)) {
      throw TableInfo.changed(state.edits.firstKey());
    }
    CommitPlan plan = new CommitPlan(vault, state, activity);
    vault.store.commit(
        new Commit(
            Seal.randomId(),
            upload == null ? null : upload.id(),
            turn == null ? null : turn.id(),
            plan.tables),
        activity);
    return plan.acknowledge(List.copyOf(folds));
  }

  @Override
  public void close() {
    Optional.ofNullable(turn).ifPresent(Store.Turn::close);
    holds.forEach(Hold::close);
    Optional.ofNullable(upload).ifPresent(Store.Upload::close);
  }
}
