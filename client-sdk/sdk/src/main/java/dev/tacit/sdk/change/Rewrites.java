package dev.tacit.sdk.change;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Dictionary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * What a change writes of each column, and what it keeps. That follows from the statement and the
 * table's shapes, whichever rows change. The column after the last marks the live rows.
 */
final class Rewrites {
  final TableShape shape;

  /**
   * Those that stay in place. Appended rows fill the last, so small appends make no small chunk.
   */
  final int keptChunks;

  private final Draft draft;
  private final Ring ring;
  private final Edit edit;
  private final int keptRuns;

  Rewrites(Draft draft, TableShape shape, Ring ring, Edit edit) {
    this.draft = draft;
    this.shape = shape;
    this.ring = ring;
    this.edit = edit;
    StoredRows base = draft.base;
    TableShape old = base == null ? null : base.table.shape;
    boolean appends = old == null || old.rows() < shape.rows();
    this.keptChunks =
        old == null ? 0 : appends ? (int) (old.rows() / ring.slots()) : old.chunks(ring);
    this.keptRuns = old == null ? 0 : shape.runs().size() - (appends ? 1 : 0);
  }

  /** The first chunk whose cells are written. */
  int firstOfCells(int column) {
    return keeps(column, Coding::keepsCellsOf) ? keptChunks : 0;
  }

  int firstOfPlanes(int column) {
    return shape.stored(column).planes() == 0
        ? shape.chunks(ring)
        : keeps(column, Coding::keepsPlanesOf) ? keptChunks : 0;
  }

  /** An index lists live rows only, so that it can count them. */
  int firstRun(int column) {
    return !edit.writes().contains(shape.columns().size()) && keeps(column, Coding::keepsIndexOf)
        ? keptRuns
        : 0;
  }

  /** The runs of a column's index that are written. */
  List<FileName> runs(int column) {
    return shape.files(column).stream().skip(1L + firstRun(column)).toList();
  }

  private boolean keeps(int column, BiPredicate<Coding, Coding> same) {
    StoredRows base = draft.base;
    if (base == null || edit.writes().contains(column)) {
      return false;
    }
    Coding coding = draft.coding(column, shape);
    return same.test(
        coding, coding.dictionary() == null ? base.table.outline(column) : base.coding(column));
  }

  UploadEstimate estimate() {
    long upload = 0;
    int chunks = shape.chunks(ring);
    List<UploadEstimate.WrittenColumn> sizes = new ArrayList<>();
    for (int index = 0; index <= shape.columns().size(); index++) {
      ColumnShape column = shape.stored(index);
      Dictionary dictionary = draft.coding(index, shape).dictionary();
      long sealed = dictionary == null ? 0 : column.sealed().dictionaryBytes();
      PageLayout cells = PageLayout.of(shape, FileName.cells(index));
      long keptPages = (long) firstOfCells(index) * ring.slots() / PageLayout.ROWS;
      long written =
          (chunks - firstOfPlanes(index)) * shape.chunkBytes(ring, index)
              + Math.max(0, cells.pages() - keptPages) * cells.pageBytes();
      upload += written + bytes(runs(index)) + sealed;
      long plane = chunks * shape.planeBytes(ring, index);
      if (index < shape.columns().size() && (written > 0 || draft.base == null)) {
        long sums = column.filters() ? column.limbPlanes() : column.planes();
        sizes.add(
            new UploadEstimate.WrittenColumn(
                column,
                bytes(shape.files(index)) + column.planes() * plane + sealed,
                (column.planes() - sums) * plane + sealed,
                sums * plane));
      }
    }
    return new UploadEstimate(shape.rows(), shape.encryption(), upload, sizes);
  }

  private long bytes(List<FileName> files) {
    return files.stream().mapToLong(file -> PageLayout.of(shape, file).bytes()).sum();
  }
}
