package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.Lineage;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.Manifests;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a change, against one snapshot. It takes effect in its last request, or not at
 * all.
 */
final class Transaction implements AutoCloseable {
  private static final int ATTEMPTS = 8;
  private static final long NANOS_PER_TEXT = 1000;

  /** Changes also wait for each other, for an instant that is not worth a note. */
  private static final int QUIET_POLLS = 25;

  private static final BinaryOperator<Dictionary> LONGER =
      BinaryOperator.maxBy(Comparator.comparingInt(dictionary -> dictionary.values().size()));

  final Snapshot snapshot;
  private final Vault vault;
  private final ChangeProgress progress;
  private final Activity activity;
  private final List<TableInfo> staleViews = new ArrayList<>();
  private final List<Store.Reader> readers = new ArrayList<>();
  private final Map<TableInfo, OpenTable> opened = new HashMap<>();
  private BooleanSupplier keyIsRetired = () -> false;

  Transaction(Vault vault, ChangeProgress progress, Activity activity) {
    this.vault = vault;
    this.progress = progress;
    this.activity = activity;
    this.snapshot = vault.store.snapshot(activity);
  }

  /** Runs a change in its turn, and afterwards builds the views of what changed. */
  static <T> T run(
      Vault vault, ChangeProgress progress, Activity activity, Function<Transaction, T> work) {
    List<TableInfo> staleViews = new ArrayList<>();
    try {
      return retry(
          progress,
          () -> {
            awaitTurn(vault, progress, activity);
            try (Transaction transaction = new Transaction(vault, progress, activity)) {
              try {
                return work.apply(transaction);
              } finally {
                staleViews.addAll(transaction.staleViews);
              }
            }
          });
    } finally {
      staleViews.forEach(view -> refresh(vault, view.name(), progress, activity));
    }
  }

  /** Runs work that changes no row, and so leaves the views as they are. */
  static <T> T runKeepingRows(
      Vault vault, ChangeProgress progress, Activity activity, Function<Transaction, T> work) {
    return retry(
        progress,
        () -> {
          try (Transaction transaction = new Transaction(vault, progress, activity)) {
            return work.apply(transaction);
          }
        });
  }

  /** Starts again when another change got in first. */
  private static <T> T retry(ChangeProgress progress, Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (TacitException e) {
        if (e.code() != ErrorCode.STALE_PLAN || attempt == ATTEMPTS) {
          throw e;
        }
        progress.note("The table has a newer version, so this change starts again.");
      }
    }
  }

  private static void awaitTurn(Vault vault, ChangeProgress progress, Activity activity) {
    AtomicInteger polls = new AtomicInteger();
    vault.keys.awaitTurn(
        () -> {
          activity.checkWanted();
          if (polls.incrementAndGet() == QUIET_POLLS) {
            progress.note("Waiting while a rotation of keys encrypts one table again.");
          }
        });
  }

  /** The change stands whatever happens here, and no query reads a view that is behind. */
  private static void refresh(
      Vault vault, String view, ChangeProgress progress, Activity activity) {
    progress.note("Building the view " + view + " again.");
    try {
      run(
          vault,
          progress,
          activity,
          transaction -> {
            ViewBuild.of(transaction.open(view).table).run(transaction, activity);
            return true;
          });
    } catch (TacitException e) {
      progress.note(
          "The change is made, but the view "
              + view
              + " is behind and goes unused. "
              + e.getMessage()
              + " Then run: REFRESH MATERIALIZED VIEW "
              + SqlWriter.name(view));
    }
  }

  TableKey newKey(int security, int depth) {
    TableKey key = vault.keys.forNew(security, depth);
    keyIsRetired = () -> !vault.keys.forNew(security, depth).id().equals(key.id());
    return key;
  }

  /**
   * The key of a table, if that suits the depth and the security, which may be null for its own.
   */
  TableKey key(OpenTable table, @Nullable Integer security, int depth) {
    int own = TableRings.security(table.key.ring());
    boolean sameRing =
        (security == null || security == own)
            && (depth == table.shape.encryption().depth()
                || TableRings.choose(own, depth).equals(table.key.ring()));
    return sameRing ? table.key : newKey(Objects.requireNonNullElse(security, own), depth);
  }

  /** A table of an older format is upgraded first, and the change then starts again. */
  StoredRows open(String name) {
    StoredRows table = openAsStored(name);
    if (table.table.outdated()) {
      Rotation.upgrade(vault, name, progress, activity);
      throw TableInfo.changed(name);
    }
    return table;
  }

  StoredRows openAsStored(String name) {
    return new StoredRows(open(snapshot.find(name).orElseThrow(() -> TableInfo.unknown(name))));
  }

  /** Writes a draft under the key and depth of its base. */
  void commit(Draft draft, Edit edit, Rows appended, Batches batches) {
    OpenTable base = requireNonNull(draft.base).table;
    commit(draft, base.key, base.shape.encryption().depth(), edit, appended, batches);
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
    draft.admitDeleted(rows);
    commit(draft, Edit.NONE, Rows.NONE, batches);
    return refusal;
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

  void commit(Draft draft, TableKey key, int depth, Edit edit, Rows appended, Batches batches) {
    Encryption encryption = new Encryption(key.id(), key.ring().name(), depth);
    Rewrites rewrites = plan(draft, encryption, key.ring(), edit);
    long bytes = rewrites.estimate().uploadBytes();
    if (snapshot.tables().stream()
        .noneMatch(
            table -> table.encryption() != null && table.encryption().keyId().equals(key.id()))) {
      progress.note(
          "The key of "
              + draft.name
              + " is "
              + key.location()
              + ". Copy that file to a safe place now, or run `tacit keys export FILE`: nobody can"
              + " read the table without it.");
    }
    try (Store.Upload upload = vault.store.upload(activity);
        BlobSender sender =
            new BlobSender(
                upload,
                sent -> {
                  activity.advanced(Math.min(1, (double) sent / bytes));
                  progress.uploaded(Math.min(sent, bytes));
                });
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
      // A rotation that has finished meanwhile would never come back for this table.
      if (keyIsRetired.getAsBoolean()) {
        throw TableInfo.changed(draft.name);
      }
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
                  ""),
              draft.sealed(lineage, batches));
      upload.commit(
          new Commit(
              manifest,
              replaced.map(TableInfo::version).orElse(null),
              shape.peerVersions(snapshot.tables())));
      vault.pins.committed(draft.name, lineage, Manifests.hash(manifest), activity);
    }
    staleViews.addAll(snapshot.viewsOf(draft.name));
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
    shape.peers(snapshot.tables()).stream()
        .filter(peer -> peer.domains().stream().anyMatch(wanted::contains))
        .forEach(peer -> collect(open(peer), wanted, longest, LONGER));
    if (draft.base != null) {
      OpenTable own = draft.base.table;
      collect(
          own,
          wanted,
          longest,
          own.key.id().equals(shape.encryption().keyId()) ? LONGER : Transaction::arriving);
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

  private OpenTable open(TableInfo table) {
    return opened.computeIfAbsent(
        table,
        absent -> {
          Store.Reader reader = vault.read(List.of(table), activity);
          readers.add(reader);
          return vault.open(reader, table, activity);
        });
  }

  @Override
  public void close() {
    readers.forEach(Store.Reader::close);
  }
}
