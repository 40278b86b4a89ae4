package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.trust.Lineage;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of an encrypted table and its log, unsealed, for as long as its reader is open. */
public final class OpenTable {
  /** False and true are always the codes 0 and 1. */
  public static final Coding LIVE =
      new Coding(
          ColumnShape.LIVE,
          new SealedCoding(BigDecimal.ONE, BigInteger.ZERO, BigInteger.ZERO, BigInteger.TWO, null),
          null);

  public final Manifest manifest;
  public final TableShape shape;
  public final TableKey key;

  /** The SQL of a view, or the JSON of a cube's definition; null for a table. */
  public final @Nullable String definition;

  /** The earlier versions from which it differs only by rotations of its key. */
  public final List<Long> sameRowsAs;

  /** With {@link #lineage}, those of the end of its log. */
  public final String hash;

  public final Lineage lineage;
  public final Declarations declarations;
  public final Log log;

  /** The records that its transaction has not committed. */
  public final Log pending;

  public final Batches batches;

  /** For a view or a cube, the {@link Lineage#rows} of its tables when it was built. */
  public final Map<String, String> builtFrom;

  private final List<Coding> outlines;
  private final Manifests.Sealed content;
  private final Supplier<Store.Reader> reader;
  private final Supplier<Corrections> corrections;
  private final OpenedBlobs<Dictionary> dictionaries;
  private final OpenedBlobs<IndexRoot> roots;

  OpenTable(
      Manifest manifest,
      Manifests.Sealed content,
      TableKey key,
      Supplier<Store.Reader> reader,
      OpenedBlobs<Dictionary> dictionaries,
      OpenedBlobs<IndexRoot> roots,
      Log log,
      Log pending) {
    this.content = content;
    this.log = log;
    this.pending = pending;
    this.declarations = content.declarations();
    this.corrections =
        Suppliers.memoize(
            () ->
                Corrections.of(
                    Iterables.concat(log.since(0), pending.since(0)), manifest.shape().rows()));
    this.roots = roots;
    this.manifest = manifest;
    this.shape = manifest.shape();
    this.outlines =
        IntStream.rangeClosed(0, shape.columns().size())
            .mapToObj(
                column ->
                    new Coding(
                        shape.stored(column),
                        column < content.columns().size()
                            ? content.columns().get(column)
                            : LIVE.sealedPart(),
                        null))
            .toList();
    this.definition = content.definition();
    this.sameRowsAs = content.sameRowsAs();
    this.hash = log.hash;
    this.lineage = lineageAt(log);
    this.batches =
        new Batches(
            manifest.batches(),
            requireNonNullElse(content.refusedBatches(), "0".repeat(manifest.batches().size())));
    this.builtFrom = content.builtFrom();
    this.key = key;
    this.reader = reader;
    this.dictionaries = dictionaries;
  }

  public OpenTable withPending(Log records) {
    return records == pending
        ? this
        : new OpenTable(manifest, content, key, reader, dictionaries, roots, log, records);
  }

  /** Just its stored rows. */
  public OpenTable withoutLog() {
    return new OpenTable(
        manifest, content, key, reader, dictionaries, roots, log.upTo(0), Log.UNSEALED);
  }

  Lineage lineageAt(Log end) {
    return Objects.requireNonNullElseGet(content.lineage(), () -> Lineage.unsealed(end.hash))
        .afterRecords(end.ancestors());
  }

  /** The slots of its log and of the pending records. */
  public LogSize logSize() {
    return log.size.plus(pending.size);
  }

  /** What those make of the stored rows. */
  public Corrections corrections() {
    return corrections.get();
  }

  /** Of the stored rows, the log aside. Format 1 does not tell, so there all count. */
  public long storedLiveRows() {
    return requireNonNullElse(content.liveRows(), shape.rows());
  }

  public long liveRows() {
    return storedLiveRows() + corrections().added().size() - corrections().removed().size();
  }

  /** Whether it is its parent with the log folded in, so that every row has kept its number. */
  public boolean folded() {
    return Objects.equals(content.folded(), true);
  }

  /** As a statement names it. */
  public TableInfo info() {
    return shape.info(0);
  }

  /** Whether it must be written anew before any other use. */
  public boolean outdated() {
    return manifest.format() != Manifest.FORMAT;
  }

  /** Without the dictionary, and so without a request. */
  public Coding outline(int column) {
    return outlines.get(column);
  }

  /** It may fetch a dictionary, so whether it is called must not depend on a secret. */
  public Coding coding(int column) {
    Coding outline = outline(column);
    String id = outline.shape().text() ? manifest.dictionaries().get(outline.shape().name()) : null;
    return id == null
        ? outline
        : new Coding(
            outline.shape(),
            outline.sealedPart(),
            dictionaries.get(id, () -> dictionary(column, id)));
  }

  private OpenedBlobs.Opened<Dictionary> dictionary(int column, String id) {
    byte[] blob = reader.get().dictionary(shape.name(), column);
    Dictionary opened =
        Dictionary.open(key.seal(), shape.name(), shape.stored(column), blob)
            .filter(dictionary -> Seal.digest(List.of(blob)).equals(id))
            .orElseThrow(
                () ->
                    TableShape.damaged(
                        shape.dictionaryLabel(column, id), "it is not what its key sealed"));
    return new OpenedBlobs.Opened<>(opened, blob.length);
  }

  public SealedPages pages(FileName file) {
    return new SealedPages(shape, file, manifest.file(file), key.seal(), reader.get());
  }

  /** As {@link #coding}, it may make a request. */
  public IndexRoot root(FileName index) {
    return roots.get(
        manifest.file(index).parts().get(0).id(),
        () -> {
          SealedPages file = pages(index);
          ByteArrayOutputStream content = new ByteArrayOutputStream();
          file.read(
              file.layout.pages(),
              file.layout.allPages(),
              (page, opened) -> content.writeBytes(opened));
          return new OpenedBlobs.Opened<>(
              new IndexRoot(file.layout, content.toByteArray()), content.size());
        });
  }

  /** The values of a page of cells, from its content. */
  public @Nullable Object[] cells(int column, long page, byte[] content) {
    return Cells.decode(
        outline(column),
        content,
        (int) Math.min(PageLayout.ROWS, shape.rows() - page * PageLayout.ROWS));
  }

  /** One of the sealed blobs of a cube, as the service has it. */
  byte[] cubeBlob(int index) {
    return reader.get().cubeBlob(shape.name(), index);
  }

  public int chunks() {
    return manifest.chunks().size();
  }

  /** Downloads the values of a column in its last page. */
  public List<@Nullable Object> lastPage(int column) {
    int pages = PageLayout.of(shape, FileName.cells(column)).pages();
    return values(column, pages - 1L, pages);
  }

  private List<@Nullable Object> values(int column, long firstPage, long endPage) {
    SealedPages file = pages(FileName.cells(column));
    List<@Nullable Object> values = new ArrayList<>();
    file.read(
        firstPage,
        Math.min(file.layout.pages(), endPage),
        (page, content) -> Collections.addAll(values, cells(column, page, content)));
    return values;
  }

  /** Downloads the values of a column in one chunk. */
  public List<@Nullable Object> values(int chunk, int column) {
    if (outdated()) {
      return FirstFormatValues.read(manifest, key, reader.get(), chunk, column, coding(column));
    }
    long pages = key.ring().slots() / PageLayout.ROWS;
    return values(column, chunk * pages, (chunk + 1) * pages);
  }
}
