package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnFiles;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.vault.Cells;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Planes;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes what a change must of one column: its cells, its index and its planes. */
final class ColumnWriter {
  /** Larger blobs take fewer requests. One of each column is in memory at a time. */
  private static final int PART_BYTES = 1 << 21;

  private static final int ALL_PARTS_BYTES = 1 << 25;

  final int column;

  private final TableShape shape;
  private final Coding coding;
  private final TableKey key;
  private final BlobSender sender;
  private final int slots;
  private final int partBytes;
  private final int firstOfCells;
  private final int firstOfPlanes;
  private final PageWriter cells;
  private final List<PageFile> keptRuns;
  private final List<IndexWriter> runs;

  /** Its indexes keep that share of their entries in memory. */
  ColumnWriter(
      int column,
      Draft draft,
      Rewrites rewrites,
      TableKey key,
      BlobSender sender,
      double share,
      Scratch scratch) {
    this.column = column;
    this.shape = rewrites.shape;
    this.coding = draft.coding(column, shape);
    this.key = key;
    this.sender = sender;
    this.slots = key.ring().slots();
    this.partBytes = Math.min(PART_BYTES, ALL_PARTS_BYTES / shape.columns().size());
    this.firstOfCells = rewrites.firstOfCells(column);
    this.firstOfPlanes = rewrites.firstOfPlanes(column);
    ColumnFiles old =
        draft.base == null || draft.base.table.outdated()
            ? new ColumnFiles(PageFile.EMPTY, List.of())
            : draft.base.table.manifest.files().get(column);
    this.cells =
        new PageWriter(
            key.seal(),
            PageLayout.of(shape, FileName.cells(column)),
            old.cells().upTo((long) firstOfCells * slots / PageLayout.ROWS),
            partBytes);
    this.keptRuns = old.index().stream().limit(rewrites.firstRun(column)).toList();
    this.runs =
        rewrites.runs(column).stream()
            .map(run -> new IndexWriter(shape, run, coding, key.seal(), share, scratch))
            .toList();
  }

  /** Whether it needs the column's values in a chunk. */
  boolean reads(int chunk) {
    return chunk >= Math.min(firstOfCells, firstOfPlanes)
        || (!runs.isEmpty() && runs.get(0).firstRow < (chunk + 1L) * slots);
  }

  /** Takes whole pages of rows, from that one on. It makes no request. */
  void seal(long firstRow, List<List<@Nullable Object>> rows) {
    List<@Nullable Object> values = values(rows);
    for (int first = 0;
        firstRow / slots >= firstOfCells && first < rows.size();
        first += PageLayout.ROWS) {
      cells.add(
          Cells.encode(
              coding, values.subList(first, Math.min(rows.size(), first + PageLayout.ROWS))));
    }
    int live = shape.columns().size();
    for (IndexWriter run : runs) {
      long end = Math.min(run.endRow, firstRow + rows.size());
      for (long row = Math.max(run.firstRow, firstRow); row < end; row++) {
        int at = (int) (row - firstRow);
        if (Objects.equals(rows.get(at).get(live), true)) {
          run.add(row, values.get(at));
        }
      }
    }
  }

  void sendCells() {
    cells.send(sender);
  }

  /** Returns the blob of its planes in a chunk, which is {@code old} if those stay. */
  String sendPlanes(int chunk, List<List<@Nullable Object>> rows, String old) {
    if (chunk < firstOfPlanes) {
      return coding.shape().planes() == 0 ? Manifest.NO_PLANES : old;
    }
    String id = Seal.randomId();
    sender.send(
        id, Planes.encrypt(key, shape.encryption().depth(), coding, chunk, column, values(rows)));
    return id;
  }

  private List<@Nullable Object> values(List<List<@Nullable Object>> rows) {
    List<@Nullable Object> values = new ArrayList<>(rows.size());
    rows.forEach(row -> values.add(row.get(column)));
    return values;
  }

  /** After the last rows. It makes no request. */
  void sortIndex() {
    runs.forEach(IndexWriter::sort);
  }

  ColumnFiles finish() {
    List<PageFile> index = new ArrayList<>(keptRuns);
    runs.forEach(run -> index.add(run.send(sender, PART_BYTES)));
    return new ColumnFiles(cells.file(), index);
  }

  /** Of a new table, after {@link #finish}. */
  boolean distinct() {
    return runs.stream().noneMatch(IndexWriter::repeats);
  }
}
