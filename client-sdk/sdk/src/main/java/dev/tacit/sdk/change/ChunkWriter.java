package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Planes;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts and uploads the chunks of a draft, one at a time, so memory does not grow with the
 * table.
 */
final class ChunkWriter {
  private final Draft draft;
  private final TableKey key;
  private final int depth;
  private final BlobSender sender;
  private final Activity activity;
  private final List<List<String>> chunks = new ArrayList<>();
  private final List<List<@Nullable Object>> pending = new ArrayList<>();

  ChunkWriter(Draft draft, TableKey key, int depth, BlobSender sender, Activity activity) {
    this.draft = draft;
    this.key = key;
    this.depth = depth;
    this.sender = sender;
    this.activity = activity;
  }

  /**
   * Returns the blobs of every chunk. A column that is edited is written in all of them, whichever
   * rows changed.
   */
  List<List<String>> write(Edit edit, Rows appended) {
    StoredRows base = draft.base;
    if (base != null) {
      int kept = draft.keptChunks(key.ring());
      Set<Integer> rewritten = draft.rewritten(edit);
      Set<Integer> read = new HashSet<>(rewritten);
      read.addAll(edit.reads());
      for (int chunk = 0; chunk < kept; chunk++) {
        List<String> blobs = new ArrayList<>(base.table.manifest.chunks().get(chunk));
        List<List<@Nullable Object>> rows = base.chunk(chunk, read);
        if (draft.view()) {
          // The padding that ends a view has no values to encode.
          rows.removeIf(row -> !Objects.equals(row.get(base.live()), true));
        }
        if (edit.nanosPerRow() > 0) {
          activity.pacer.pad(rows.size(), edit.nanosPerRow(), () -> rows.forEach(edit.apply()));
        }
        rewritten.forEach(column -> blobs.set(column, send(column, rows)));
        chunks.add(blobs);
      }
      if (kept < base.table.chunks()) {
        pending.addAll(base.chunk(kept, base.allColumns()));
      }
    }
    appended.forEach(
        row -> {
          List<@Nullable Object> live = new ArrayList<>(row.subList(0, draft.codings.size()));
          shareTexts(live);
          live.add(true);
          for (int column = 0; column < draft.codings.size(); column++) {
            ColumnShape shape = draft.codings.get(column).shape();
            if (live.get(column) == null && !shape.column().nullable()) {
              throw Planes.changed(shape);
            }
          }
          append(live);
        });
    for (long i = 0; i < draft.deletedRows(); i++) {
      List<@Nullable Object> deleted = Arrays.asList(new Object[draft.codings.size() + 1]);
      deleted.set(draft.codings.size(), false);
      append(deleted);
    }
    if (!pending.isEmpty() || (draft.view() && chunks.isEmpty())) {
      sendPending();
    }
    return chunks;
  }

  /** A chunk of long texts would otherwise hold a copy for each row. */
  private void shareTexts(List<@Nullable Object> row) {
    for (int column = 0; column < row.size(); column++) {
      Dictionary dictionary = draft.codings.get(column).dictionary();
      if (dictionary != null && row.get(column) instanceof String text) {
        Integer code = dictionary.code(text);
        row.set(column, code == null ? text : dictionary.values().get(code));
      }
    }
  }

  private void append(List<@Nullable Object> row) {
    pending.add(row);
    if (pending.size() == key.ring().slots()) {
      sendPending();
    }
  }

  private void sendPending() {
    chunks.add(
        IntStream.rangeClosed(0, draft.codings.size())
            .mapToObj(column -> send(column, pending))
            .toList());
    pending.clear();
  }

  private String send(int column, List<List<@Nullable Object>> rows) {
    activity.checkWanted();
    Coding coding = column == draft.codings.size() ? OpenTable.LIVE : draft.codings.get(column);
    List<@Nullable Object> values = new ArrayList<>(rows.size());
    rows.forEach(row -> values.add(row.get(column)));
    List<byte[]> planes = Planes.encrypt(key, depth, coding, chunks.size(), column, values);
    String id = Planes.id(key.ring(), coding.shape(), planes);
    sender.send(id, planes);
    return id;
  }
}
