package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.log.RecordCodec;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.transaction.TransactionState;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Folds logs and builds views and cubes again, around the commits that make that due. */
public record Upkeep(Vault vault, ChangeProgress progress, Activity activity) {
  /** The tables whose pending records are too many for their logs. */
  List<String> oversized(Transaction transaction) {
    LogBound bound = vault.logBound;
    return transaction.logged().stream()
        .filter(
            name -> {
              OpenTable table = transaction.outline(name, activity);
              LogRecord record = TransactionState.merged(table);
              return bound.isPassedBy(
                      record.size(),
                      RecordCodec.paddedBytes(
                          RecordCodec.encode(record, table.shape).length,
                          record.size(),
                          table.shape))
                  || bound.twice().isPassedBy(table.log.size, table.log.bytes);
            })
        .toList();
  }

  void foldFirst(Transaction transaction, List<String> tables) {
    tables.forEach(
        name -> Workspace.run(transaction, true, progress, activity, work -> Fold.run(work, name)));
  }

  /**
   * The commit stands whatever happens here: a log stays exact, and no query reads a view or a cube
   * that is behind.
   */
  public void run(Transaction.Committed committed) {
    for (String table : committed.full()) {
      attempt(
          Set.of(table),
          work -> {
            // Another writer may have folded it while this one waited.
            if (work.find(table)
                .filter(open -> vault.logBound.isPassedBy(open.log.size, open.log.bytes))
                .isPresent()) {
              progress.note("The log of " + table + " is full, so it is folded into the table.");
              Fold.run(work, table);
            }
          },
          "the log of " + table + " is not folded",
          "VACUUM " + SqlWriter.name(table));
    }
    Map<Boolean, List<String>> behind =
        committed.behind().stream().collect(Collectors.partitioningBy(TableInfo::isCube));
    for (String view : requireNonNull(behind.get(false))) {
      progress.note("Building the view " + view + " again.");
      attempt(
          Set.of(),
          work -> ViewBuild.of(work.open(view)).run(work),
          "the view " + view + " is behind and goes unused",
          "REFRESH MATERIALIZED VIEW " + SqlWriter.name(view));
    }
    List<String> cubes = requireNonNull(behind.get(true));
    if (!cubes.isEmpty()) {
      attempt(
          Set.of(),
          work ->
              CubeUpkeep.follow(work, cubes, committed.folds())
                  .forEach(
                      (id, refusal) ->
                          progress.note(
                              refusal.getMessage()
                                  + " It is behind and goes unused. Run: tacit prepare --drop "
                                  + id)),
          "its cubes are behind and go unused",
          "tacit prepare, with their queries");
    }
  }

  private void attempt(Set<String> turn, Consumer<Workspace> work, String problem, String remedy) {
    Autocommit.Statement<Boolean> statement =
        new Autocommit.Statement<>(
            progress,
            activity,
            space -> {
              work.accept(space);
              return true;
            });
    try {
      run(new Autocommit(vault, turn, progress, activity).commit(List.of(statement)));
      statement.result();
    } catch (TacitException e) {
      progress.note(
          "The change is made, but " + problem + ". " + e.getMessage() + " Then run: " + remedy);
    }
  }
}
