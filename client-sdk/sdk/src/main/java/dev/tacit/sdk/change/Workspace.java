package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.constraint.Integrity;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.transaction.TransactionState;
import dev.tacit.sdk.trust.Lineage;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.Manifests;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sdk.vault.Vault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one statement opens and writes within its transaction. */
public final class Workspace {
  private static final long NANOS_PER_TEXT = 1000;

  private static final BinaryOperator<Dictionary> LONGER =
      BinaryOperator.maxBy(Comparator.comparingInt(dictionary -> dictionary.values().size()));

  public final Transaction transaction;
  public final Vault vault;
  public final ChangeProgress progress;
  public final Activity activity;

  /**
   * Whether its transaction ends with it, so that other writers can wait while it rewrites a table.
   */
  private final boolean alone;

  private final List<TableSource.OpenTables> held = new ArrayList<>();
  private final Map<TableInfo, OpenTable> opened = new HashMap<>();
  private @Nullable TacitException covered;

  /** By their order, sequence and count: those of the statement's earlier attempts too. */
  private Map<List<Object>, Long> drawn = new HashMap<>();

  private int draws;

  private Workspace(
      Transaction transaction, boolean alone, ChangeProgress progress, Activity activity) {
    this.transaction = transaction;
    this.vault = transaction.vault;
    this.alone = alone;
    this.progress = progress;
    this.activity = activity;
  }

  /** Runs a statement. If that fails, it has changed no row. */
  static <T> T run(
      Transaction transaction,
      boolean alone,
      ChangeProgress progress,
      Activity activity,
      Function<Workspace, T> statement) {
    Workspace work = new Workspace(transaction, alone, progress, activity);
    TransactionState before = transaction.state();
    try {
      return statement.apply(work);
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!e.equals(work.covered)) {
        transaction.rollBackTo(before);
      }
      throw e;
    } finally {
      activity.pacer.end();
      work.held.forEach(TableSource.OpenTables::close);
    }
  }

  /**
   * Returns the refusal of a statement whose writes change nothing, and so are to be committed all
   * the same.
   */
  public TacitException cover(TacitException refusal) {
    covered = refusal;
    return refusal;
  }

  /** Returns a refusal after which the statement's writes must be undone after all. */
  public TacitException uncover(TacitException refusal) {
    covered = null;
    return refusal;
  }

  Workspace drawingInto(Map<List<Object>, Long> kept) {
    drawn = kept;
    return this;
  }

  /**
   * Takes numbers of a sequence, and returns how many came before. Starting again leaves no gap.
   */
  public long draw(String sequence, int count) {
    return drawn.computeIfAbsent(
        List.of(draws++, sequence, count),
        key -> activity.pacer.around(() -> vault.store.draw(sequence, count, activity)));
  }

  public Snapshot snapshot() {
    return transaction.state().snapshot();
  }

  public TableInfo listed(String name) {
    return snapshot().require(name);
  }

  public TableKey newKey(int security, int depth) {
    TableKey key = vault.keys.forNew(security, depth);
    // A rotation that has finished meanwhile would never come back for this table.
    transaction.require(() -> vault.keys.forNew(security, depth).id().equals(key.id()));
    return key;
  }

  /**
   * The key of a table, if that suits the depth and the security, which may be null for its own.
   */
  public TableKey key(OpenTable table, @Nullable Integer security, int depth) {
    int own = TableRings.security(table.key.ring());
    boolean sameRing =
        (security == null || security == own)
            && (depth == table.shape.encryption().depth()
                || TableRings.choose(own, depth).equals(table.key.ring()));
    return sameRing ? table.key : newKey(Objects.requireNonNullElse(security, own), depth);
  }

  /** A table of an older format is upgraded first, and the change then starts again. */
  public OpenTable open(String name) {
    OpenTable table = openAsStored(name);
    if (table.outdated()) {
      Rotation.upgrade(vault, name, progress, activity);
      throw TableInfo.changed(name);
    }
    return table;
  }

  /** The same for a table whose rows are to change, which no view's can. */
  public OpenTable openTable(String name) {
    OpenTable table = open(name);
    if (table.definition != null) {
      TableShape shape = table.shape;
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          shape.name()
              + " is a "
              + (shape.reads() == null ? "materialized " : "")
              + "view, and follows its tables. Change "
              + String.join(
                  " or ",
                  new TreeSet<>(
                      Objects.requireNonNullElse(shape.reads(), shape.sources().keySet())))
              + ".");
    }
    return table;
  }

  /** Empty unless there is an encrypted table or view of that name. */
  public Optional<OpenTable> find(String name) {
    return snapshot()
        .find(name)
        .filter(table -> table.encryption() != null)
        .map(table -> open(name));
  }

  OpenTable openAsStored(String name) {
    TableInfo table = listed(name);
    if (table.cube()) {
      throw TableInfo.unknown(name);
    }
    return open(table);
  }

  /** Checks the rows of a change against the table's constraints. */
  public Integrity integrity(OpenTable table, Integrity.Columns columns) {
    return new Integrity(table.shape, table.declarations, columns, this::find);
  }

  /** Comes before the reads of a change that rewrites a table. */
  public void claim(String name) {
    if (alone) {
      transaction.claimUnchanged(listed(name), activity);
    }
  }

  /** Writes a draft under the key and depth of its base. */
  void write(Draft draft, Edit edit, Rows appended, Batches batches) {
    OpenTable base = requireNonNull(draft.base).table;
    write(draft, base.key, base.shape.encryption().depth(), edit, appended, batches);
  }

  /**
   * Makes the requests of an append of that many rows, which are all deleted, and returns the
   * refusal to throw. With no upload, the service would learn that a value was refused.
   */
  TacitException refuse(StoredRows base, long rows, Batches batches, TacitException refusal) {
    if (rows > base.table.key.ring().slots()) {
      progress.note(
          refusal.getMessage()
              + " So that the service cannot tell, as many deleted rows are uploaded; cancel to"
              + " skip that. VACUUM removes them, and --dry-run checks a file without an upload.");
    }
    Draft draft = Draft.on(base, base.allColumns(), UnaryOperator.identity());
    Rows deleted = Rows.NONE.paddedBy(rows);
    draft.admit(deleted);
    write(draft, Edit.NONE, deleted, batches);
    return cover(refusal);
  }

  /** Settles a draft, and returns what is to be written of it. */
  Rewrites plan(Draft draft, Encryption encryption, Ring ring, Edit edit) {
    Map<String, Dictionary> domains = domains(draft, draft.shape(encryption, ring));
    if (edit.nanosPerRow() > 0) {
      activity.pacer.pad(
          draft.dictionaryCodes(), NANOS_PER_TEXT, () -> draft.settle(ring, domains));
    } else {
      draft.settle(ring, domains);
    }
    Rewrites rewrites = new Rewrites(draft, draft.shape(encryption, ring), ring, edit);
    if (draft.base != null) {
      LeanPlanes.losses(draft.base.table.shape, rewrites.shape).forEach(progress::note);
    }
    progress.planned(rewrites.estimate());
    return rewrites;
  }

  void write(Draft draft, TableKey key, int depth, Edit edit, Rows appended, Batches batches) {
    Encryption encryption = new Encryption(key.id(), key.ring().name(), depth);
    Rewrites rewrites = plan(draft, encryption, key.ring(), edit);
    long bytes = rewrites.estimate().uploadBytes();
    Snapshot snapshot = snapshot();
    noteNewKey(draft.name, key);
    try (BlobSender sender = sender(bytes);
        TableWriter writer = new TableWriter(draft, rewrites, key, sender, activity)) {
      TableWriter.Written written = writer.write(edit, appended);
      TableShape shape = draft.shape(encryption, key.ring());
      Map<String, String> dictionaries =
          new TreeMap<>(draft.base == null ? Map.of() : draft.base.table.manifest.dictionaries());
      dictionaries.keySet().removeIf(column -> !shape.column(column).coded());
      // A dictionary that could have changed is sent again, so the service cannot tell whether it
      // did.
      draft.codings.stream()
          .filter(coding -> coding.dictionary() != null)
          .forEach(
              coding -> {
                List<byte[]> sealed =
                    List.of(
                        requireNonNull(coding.dictionary())
                            .seal(key.seal(), draft.name, coding.shape()));
                String id = Seal.digest(sealed);
                dictionaries.put(coding.shape().name(), id);
                sender.send(id, sealed);
              });
      sender.flush();
      activity.checkWanted();

      Optional<TableInfo> replaced = snapshot.find(draft.name);
      // What was not built on the table of its name is a new one.
      Lineage lineage =
          replaced
              .map(opened::get)
              .map(draft::after)
              .orElseGet(() -> vault.pins.begin(draft.name, activity));
      Manifest manifest =
          Manifests.seal(
              key.seal(),
              new Manifest(
                  Manifest.FORMAT,
                  shape,
                  written.files(),
                  written.chunks(),
                  dictionaries,
                  batches.ids(),
                  "",
                  null),
              draft.sealed(lineage, batches, written.liveRows()));
      transaction.stage(
          manifest, draft.base == null ? null : replaced.orElseThrow().version(), activity);
    }
  }

  /** Says where a key is, if nothing is stored under it yet. */
  void noteNewKey(String stored, TableKey key) {
    if (snapshot().tables().stream()
        .noneMatch(
            table -> table.encryption() != null && table.encryption().keyId().equals(key.id()))) {
      progress.note(
          "The key of "
              + stored
              + " is "
              + key.location()
              + ". Copy that file to a safe place now, or run `tacit keys export FILE`: nobody can"
              + " read the table without it.");
    }
  }

  /** For an upload of about that size. */
  BlobSender sender(long bytes) {
    return new BlobSender(
        transaction.upload(activity),
        sent -> {
          activity.advanced(Math.min(1, (double) sent / bytes));
          progress.uploaded(Math.min(sent, bytes));
        });
  }

  /**
   * The copies of a domain's dictionary all start alike, so the longest has every code that is
   * taken.
   */
  private Map<String, Dictionary> domains(Draft draft, TableShape shape) {
    Set<String> wanted =
        draft.codings.stream()
            .filter(coding -> coding.dictionary() != null)
            .map(coding -> coding.shape().domain())
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    Map<String, Dictionary> longest = new HashMap<>();
    shape.peers(snapshot().tables()).stream()
        .filter(peer -> peer.domains().stream().anyMatch(wanted::contains))
        .forEach(peer -> collect(open(peer), wanted, longest, LONGER));
    if (draft.base != null) {
      OpenTable own = draft.base.table;
      collect(
          own,
          wanted,
          longest,
          own.key.id().equals(shape.encryption().keyId()) ? LONGER : Workspace::arriving);
    }
    return longest;
  }

  /**
   * A table that comes from another key keeps its codes and widths, unless the tables under this
   * one have given a code to another value.
   */
  private static Dictionary arriving(Dictionary theirs, Dictionary own) {
    return theirs.continues(own) || own.continues(theirs) ? own : theirs;
  }

  private static void collect(
      OpenTable table,
      Set<String> wanted,
      Map<String, Dictionary> domains,
      BinaryOperator<Dictionary> choose) {
    for (int column = 0; column < table.shape.columns().size(); column++) {
      String domain = table.shape.stored(column).domain();
      if (domain != null && wanted.contains(domain) && table.shape.stored(column).coded()) {
        domains.merge(domain, requireNonNull(table.coding(column).dictionary()), choose);
      }
    }
  }

  OpenTable open(TableInfo table) {
    TableSource.OpenTables tables = transaction.state().open(List.of(table), activity);
    held.add(tables);
    opened.put(table, tables.get(table.name()));
    return tables.get(table.name());
  }
}
