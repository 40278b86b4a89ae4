package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.RotatingKeys;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.Vault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Moves every table, view and cube from the retired keys to the current ones, each in one commit.
 * What is left to do is read from the catalog, so a rerun goes on from wherever a crash left it.
 */
public final class Rotation {
  /** Faults of one table, which need not hold up the others. */
  private static final Set<ErrorCode> LOCAL =
      Set.of(
          ErrorCode.DAMAGED_CHUNK,
          ErrorCode.WRONG_KEY,
          ErrorCode.UNTRUSTED_TABLE,
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.STALE_PLAN);

  private final Vault vault;
  private final RotatingKeys keys;
  private final ChangeProgress progress;
  private final Activity activity;
  private final List<String> rotated = new ArrayList<>();
  private final Map<String, TacitException> failed = new LinkedHashMap<>();

  /**
   * What one run did.
   *
   * @param skipped the tables whose key the keyring lacks
   */
  public record Outcome(boolean resumed, List<String> rotated, List<String> skipped) {}

  /** {@code keys} are those of the vault. */
  public Rotation(Vault vault, RotatingKeys keys, ChangeProgress progress, Activity activity) {
    this.vault = vault;
    this.keys = keys;
    this.progress = progress;
    this.activity = activity;
  }

  public Outcome run() {
    // A service that is out of reach begins nothing.
    List<TableInfo> tables = encrypted();
    RotatingKeys.Begun rotation = keys.beginRotation();
    try {
      if (rotation.resumed()) {
        progress.note("An earlier rotation is unfinished, so this finishes it.");
      }
      List<String> pending = pending(tables);
      progress.rotationPlanned(pending, pending.stream().mapToLong(this::cost).sum());
      // A table that was being made as the rotation began can still arrive under an old key.
      do {
        for (int i = 0; i < pending.size(); i++) {
          progress.note(
              "Encrypting "
                  + pending.get(i)
                  + " again ("
                  + (i + 1)
                  + " of "
                  + pending.size()
                  + ").");
          rotate(pending.get(i));
        }
        tables = encrypted();
        pending = pending(tables);
      } while (!pending.isEmpty());
      rotateCubes();
      tables = encrypted();
    } catch (TacitException e) {
      throw unfinished(requireNonNull(e.getMessage()), e);
    }
    if (!failed.isEmpty()) {
      throw unfinished(
          failed.entrySet().stream()
              .map(table -> table.getKey() + " keeps its old key. " + table.getValue().getMessage())
              .collect(Collectors.joining(" ")),
          failed.values().iterator().next());
    }
    keys.finishRotation(rotation);
    return new Outcome(
        rotation.resumed(),
        List.copyOf(rotated),
        tables.stream().filter(table -> !holds(table)).map(TableInfo::name).toList());
  }

  private static TacitException unfinished(String problem, TacitException cause) {
    return new TacitException(
        cause.code(),
        problem + " The rotation is unfinished, and loses nothing. Run `tacit keys rotate` again.",
        cause);
  }

  /** Views last, so that they can name the new versions of their tables. */
  private List<TableInfo> encrypted() {
    return vault.store.snapshot(activity).tables().stream()
        .filter(table -> table.encryption() != null && !table.cube())
        .sorted(Comparator.comparing(TableInfo::view).thenComparing(TableInfo::name))
        .toList();
  }

  private List<String> pending(List<TableInfo> tables) {
    return tables.stream()
        .filter(table -> isPending(table) && !failed.containsKey(table.name()))
        .map(TableInfo::name)
        .toList();
  }

  private boolean isPending(TableInfo table) {
    return holds(table) && keys.isRetired(requireNonNull(table.encryption()));
  }

  private boolean holds(TableInfo table) {
    return table.encryption() != null && keys.holds(table.encryption());
  }

  private long cost(String name) {
    try {
      return Autocommit.run(
          vault,
          progress,
          activity,
          work -> {
            if (work.snapshot().find(name).filter(this::isPending).isEmpty()) {
              return 0L;
            }
            StoredRows old = new StoredRows(work.openAsStored(name));
            Draft copy = Draft.copy(old, old.table.shape.sources(), List.of());
            Ring ring = old.table.key.ring();
            if (old.table.outdated()) {
              copy.settle(ring, Map.of());
            }
            return new Rewrites(
                    copy, copy.shape(old.table.shape.encryption(), ring), ring, everyColumn(old))
                .estimate()
                .uploadBytes();
          });
    } catch (TacitException e) {
      if (!LOCAL.contains(e.code())) {
        throw e;
      }
      // Its own turn reports it.
      return 0;
    }
  }

  private void rotate(String name) {
    try {
      if (Autocommit.run(vault, progress, activity, work -> rewrite(work, name))) {
        rotated.add(name);
      }
    } catch (TacitException e) {
      if (!LOCAL.contains(e.code())) {
        throw e;
      }
      failed.put(name, e);
    }
  }

  /** A cube takes the key of one of its tables, so they come last, and together. */
  private void rotateCubes() {
    if (failed.isEmpty()) {
      Autocommit.run(
              vault,
              progress,
              activity,
              work ->
                  CubeUpkeep.rotate(
                      work,
                      work.snapshot().tables().stream()
                          .filter(table -> table.cube() && isPending(table))
                          .map(TableInfo::name)
                          .toList()))
          .forEach(
              (id, refusal) ->
                  failed.put(
                      "Cube " + id,
                      new TacitException(
                          refusal.code(),
                          refusal.withoutOffers()
                              + " Drop it with `tacit prepare --drop "
                              + id
                              + "`.")));
    }
  }

  /** Returns false if the table was dropped, replaced or rotated meanwhile. */
  private boolean rewrite(Workspace work, String name) {
    if (work.snapshot().find(name).filter(this::isPending).isEmpty()) {
      return false;
    }
    work.claim(name);
    OpenTable old = work.openAsStored(name);
    copy(
        work,
        old.outdated() ? old : Fold.run(work, name),
        keys.current(old.key.ring()),
        this::holds);
    return true;
  }

  /**
   * Writes a table of an older format anew, under its own key. That is one commit, so until it ends
   * the old version stays whole.
   */
  public static void upgrade(Vault vault, String name, ChangeProgress progress, Activity activity) {
    try {
      Autocommit.run(
          vault,
          progress,
          activity,
          work -> {
            OpenTable old = work.openAsStored(name);
            if (old.outdated()) {
              progress.note(
                  name
                      + " has the format of an earlier release, so it is first written anew,"
                      + " once.");
              Encryption own = old.shape.encryption();
              copy(
                  work,
                  old,
                  old.key,
                  table ->
                      table.encryption() != null && table.encryption().keyId().equals(own.keyId()));
            }
            return true;
          });
    } catch (TacitException e) {
      throw e.code() != ErrorCode.FORBIDDEN
          ? e
          : new TacitException(
              ErrorCode.FORBIDDEN,
              "Table "
                  + name
                  + " has the format of an earlier release, and this token may not write it anew."
                  + " Query it once with a writer's token.",
              e);
    }
  }

  /** A view's copy names its tables by the numbers that their own copies have got. */
  private static void copy(
      Workspace work, OpenTable table, TableKey key, Predicate<TableInfo> readable) {
    StoredRows old = new StoredRows(table);
    List<Long> sameRows = new ArrayList<>(table.sameRowsAs);
    sameRows.add(work.listed(table.shape.name()).version());
    Map<String, Long> sources = new TreeMap<>(table.shape.sources());
    sources.replaceAll(
        (name, version) ->
            work.snapshot()
                .find(name)
                .filter(
                    source ->
                        readable.test(source)
                            && work.vault.hasRowsOf(
                                source, version, work.transaction.state(), work.activity))
                .map(TableInfo::version)
                .orElse(version));
    work.write(
        Draft.copy(old, sources, sameRows),
        key,
        table.shape.encryption().depth(),
        everyColumn(old),
        Rows.NONE,
        table.batches);
  }

  private static Edit everyColumn(StoredRows table) {
    return new Edit(Set.of(), table.allColumns(), (row, number) -> {}, 0);
  }
}
