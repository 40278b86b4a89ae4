package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.IndexKeys;
import dev.tacit.sdk.vault.IndexRoot;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.Seal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds one run of one column's index, as {@link PageLayout} has it. */
final class IndexWriter {
  final long firstRow;
  final long endRow;

  private final Seal seal;
  private final PageLayout layout;
  private final IndexKeys keys;
  private final EntrySorter sorter;
  private final byte[] entry;
  private final byte[] missing;
  private long entries;
  private boolean repeats;

  /** It keeps that share of its entries in memory. */
  IndexWriter(
      TableShape table, FileName file, Coding coding, Seal seal, double share, Scratch scratch) {
    this.firstRow = table.runStart(file.run());
    this.endRow = table.runStart(file.run() + 1);
    this.seal = seal;
    this.layout = PageLayout.of(table, file);
    this.keys = new IndexKeys(coding, seal);
    this.entry = new byte[layout.keyBytes() + layout.placeBytes()];
    this.missing = coding.shape().column().nullable() ? new byte[layout.keyBytes()] : new byte[0];
    if (missing.length > 0) {
      keys.put(null, missing, 0);
    }
    this.sorter =
        new EntrySorter(
            layout.keyBytes(),
            entry.length,
            (int) Math.ceil(share * (double) (endRow - firstRow)),
            scratch);
  }

  /** Takes the live rows in order. */
  void add(long row, @Nullable Object value) {
    keys.put(value, entry, 0);
    long place = row - firstRow;
    for (int i = entry.length - 1; i >= layout.keyBytes(); i--, place >>= Byte.SIZE) {
      entry[i] = (byte) place;
    }
    sorter.add(entry);
  }

  void sort() {
    sorter.sort();
  }

  /** After {@link #sort}. */
  PageFile send(BlobSender sender, int partBytes) {
    PageWriter pages = new PageWriter(seal, layout, List.of(), partBytes);
    byte[] root = new byte[layout.rootPages() * layout.contentBytes()];
    byte[] page = new byte[layout.contentBytes()];
    int keyBytes = layout.keyBytes();
    sorter.merge(
        (sorted, at) -> {
          int slot = (int) (entries % layout.items());
          int ends = IndexRoot.offset(layout, (int) (entries / layout.items()));
          repeats |=
              entries > 0
                  && Arrays.equals(sorted, at, at + keyBytes, entry, 0, keyBytes)
                  && !Arrays.equals(missing, 0, missing.length, entry, 0, keyBytes);
          System.arraycopy(sorted, at, entry, 0, keyBytes);
          System.arraycopy(sorted, at, page, slot * entry.length, entry.length);
          System.arraycopy(sorted, at, root, ends + keyBytes, keyBytes);
          if (slot == 0) {
            System.arraycopy(sorted, at, root, ends, keyBytes);
          }
          if (++entries % layout.items() == 0) {
            pages.add(page);
            pages.send(sender);
            Arrays.fill(page, (byte) 0);
          }
        });
    for (long next = entries / layout.items(); next < layout.pages(); next++) {
      pages.add(page);
      pages.send(sender);
      Arrays.fill(page, (byte) 0);
    }
    ByteBuffer.wrap(root).putLong(entries);
    for (int first = 0; first < root.length; first += page.length) {
      pages.add(Arrays.copyOfRange(root, first, first + page.length));
    }
    pages.send(sender);
    return pages.file();
  }

  /** After {@link #send}, whether two rows share a value. */
  boolean repeats() {
    return repeats;
  }
}
