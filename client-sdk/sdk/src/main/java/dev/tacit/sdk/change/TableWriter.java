package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnFiles;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.Planes;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Seals, encrypts and uploads a draft, a chunk at a time and its columns on all cores, so memory
 * does not grow with the table.
 */
final class TableWriter implements AutoCloseable {
  /** For the entries of all indexes together. */
  private static final long SORT_BYTES = 1 << 25;

  /** Padded pages of all columns that are sealed before any is sent. */
  private static final long SLICE_BYTES = 1 << 23;

  private final Draft draft;
  private final Rewrites rewrites;
  private final TableShape shape;
  private final int slots;
  private final int sliceRows;
  private final Activity activity;
  private final Scratch scratch = new Scratch(0);
  private final List<ColumnWriter> columns;
  private final List<List<String>> chunks = new ArrayList<>();
  private final List<List<@Nullable Object>> pending = new ArrayList<>();

  /** How many of the pending rows have their cells sent. */
  private int sealed;

  /** Of the stored rows that it has edited. */
  private long liveEdited;

  /** The blobs of a table, as its manifest lists them. */
  record Written(List<ColumnFiles> files, List<List<String>> chunks, long liveRows) {}

  TableWriter(Draft draft, Rewrites rewrites, TableKey key, BlobSender sender, Activity activity) {
    this.draft = draft;
    this.rewrites = rewrites;
    this.shape = rewrites.shape;
    this.slots = key.ring().slots();
    this.activity = activity;
    List<Integer> all = IntStream.rangeClosed(0, shape.columns().size()).boxed().toList();
    long indexBytes =
        all.stream()
            .flatMap(column -> rewrites.runs(column).stream())
            .mapToLong(run -> PageLayout.of(shape, run).bytes())
            .sum();
    double share = Math.min(1, (double) SORT_BYTES / (double) Math.max(1, indexBytes));
    long pageBytes =
        all.stream()
            .mapToLong(column -> PageLayout.of(shape, FileName.cells(column)).pageBytes())
            .sum();
    this.sliceRows = PageLayout.ROWS * (int) Math.max(1, SLICE_BYTES / pageBytes);
    this.columns =
        all.stream()
            .map(column -> new ColumnWriter(column, draft, rewrites, key, sender, share, scratch))
            .toList();
  }

  /** A column that is edited is written in all chunks, whichever rows changed. */
  Written write(Edit edit, Rows appended) {
    StoredRows base = draft.base;
    if (base != null) {
      for (int chunk = 0; chunk < rewrites.keptChunks; chunk++) {
        revisit(base, chunk, edit);
      }
      if (rewrites.keptChunks < base.table.chunks()) {
        pending.addAll(edited(base, rewrites.keptChunks, base.allColumns(), edit));
      }
    }
    long before = rows();
    appended.forEach(row -> append(row.isEmpty() ? deleted() : live(row)));
    if (rows() - before != draft.addedRows()) {
      throw Planes.changed(shape.stored(0));
    }
    // The rest are a view's padding.
    while (rows() < shape.rows()) {
      append(deleted());
    }
    if (!pending.isEmpty()) {
      sendPending();
    }
    onAllCores(columns, ColumnWriter::sortIndex);
    List<ColumnFiles> files = new ArrayList<>();
    for (ColumnWriter column : columns) {
      activity.checkWanted();
      files.add(column.finish());
    }
    draft.markKeys(column -> columns.get(column).distinct());
    long kept =
        base == null
            ? 0
            : edit.writes().contains(base.live()) ? liveEdited : base.table.storedLiveRows();
    return new Written(files, chunks, kept + draft.liveRows());
  }

  private List<@Nullable Object> deleted() {
    List<@Nullable Object> deleted = Arrays.asList(new Object[columns.size()]);
    deleted.set(shape.columns().size(), false);
    return deleted;
  }

  private List<List<@Nullable Object>> edited(
      StoredRows base, int chunk, Set<Integer> read, Edit edit) {
    List<List<@Nullable Object>> rows = base.chunk(chunk, read);
    if (edit.nanosPerRow() > 0) {
      activity.pacer.pad(
          rows.size(),
          edit.nanosPerRow(),
          () ->
              IntStream.range(0, rows.size())
                  .forEach(row -> edit.apply().accept(rows.get(row), (long) chunk * slots + row)));
    }
    liveEdited += rows.stream().filter(row -> Objects.equals(row.get(base.live()), true)).count();
    return rows;
  }

  private void revisit(StoredRows base, int chunk, Edit edit) {
    List<ColumnWriter> readers = columns.stream().filter(column -> column.reads(chunk)).toList();
    Set<Integer> read = new HashSet<>(edit.reads());
    readers.forEach(column -> read.addAll(List.of(column.column, base.live())));
    List<List<@Nullable Object>> rows = edited(base, chunk, read, edit);
    sendCells(readers, (long) chunk * slots, rows);
    sendPlanes(rows, base.table.manifest.chunks().get(chunk));
  }

  private List<@Nullable Object> live(List<@Nullable Object> row) {
    if (rows() >= shape.rows()) {
      throw Planes.changed(shape.stored(0));
    }
    List<@Nullable Object> live = new ArrayList<>(columns.size());
    for (int column = 0; column < shape.columns().size(); column++) {
      ColumnShape stored = shape.stored(column);
      if (row.get(column) == null && !stored.column().nullable()) {
        throw Planes.changed(stored);
      }
      live.add(shared(column, row.get(column)));
    }
    live.add(true);
    return live;
  }

  /** A chunk of long texts with planes would otherwise hold a copy for each row. */
  private @Nullable Object shared(int column, @Nullable Object value) {
    Dictionary dictionary = draft.codings.get(column).dictionary();
    Integer code =
        dictionary != null && value instanceof String text ? dictionary.code(text) : null;
    return dictionary == null || code == null ? value : dictionary.values().get(code);
  }

  private long rows() {
    return (long) chunks.size() * slots + pending.size();
  }

  private void append(List<@Nullable Object> row) {
    pending.add(row);
    if (pending.size() == slots) {
      sendPending();
    } else if (pending.size() - sealed >= sliceRows) {
      sealPending(sealed + sliceRows);
    }
  }

  /** Planes need a whole chunk, but long texts without them need not wait for it. */
  private void sealPending(int end) {
    List<List<@Nullable Object>> rows = pending.subList(sealed, end);
    sendCells(columns, (long) chunks.size() * slots + sealed, rows);
    sealed = end;
    if (end < slots) {
      rows.replaceAll(this::withPlanesOnly);
    }
  }

  private List<@Nullable Object> withPlanesOnly(List<@Nullable Object> row) {
    List<@Nullable Object> kept = new ArrayList<>(row);
    for (int column = 0; column < shape.columns().size(); column++) {
      if (shape.stored(column).planes() == 0) {
        kept.set(column, null);
      }
    }
    return kept;
  }

  private void sendPending() {
    sealPending(pending.size());
    sendPlanes(pending, Collections.nCopies(columns.size(), Manifest.NO_PLANES));
    pending.clear();
    sealed = 0;
  }

  private void sendCells(
      List<ColumnWriter> readers, long start, List<List<@Nullable Object>> rows) {
    for (int first = 0; first < rows.size(); first += sliceRows) {
      activity.checkWanted();
      long firstRow = start + first;
      List<List<@Nullable Object>> slice =
          rows.subList(first, Math.min(rows.size(), first + sliceRows));
      onAllCores(readers, column -> column.seal(firstRow, slice));
      readers.forEach(ColumnWriter::sendCells);
    }
  }

  private void sendPlanes(List<List<@Nullable Object>> rows, List<String> old) {
    int chunk = chunks.size();
    List<String> planes = new ArrayList<>();
    for (ColumnWriter column : columns) {
      activity.checkWanted();
      planes.add(column.sendPlanes(chunk, rows, old.get(column.column)));
    }
    chunks.add(planes);
  }

  private static void onAllCores(List<ColumnWriter> writers, Consumer<ColumnWriter> work) {
    writers.parallelStream().forEach(work);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
