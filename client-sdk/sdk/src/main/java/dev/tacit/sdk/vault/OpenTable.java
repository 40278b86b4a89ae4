package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sdk.trust.Lineage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of an encrypted table, unsealed, for as long as its reader is open. */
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

  /** The SQL of a materialized view; null for a table. */
  public final @Nullable String definition;

  /** The earlier versions from which it differs only by rotations of its key. */
  public final List<Long> sameRowsAs;

  public final String hash;
  public final Lineage lineage;
  public final Batches batches;

  /** For a view, the {@link Lineage#rows} of its tables when it was built. */
  public final Map<String, String> builtFrom;

  private final List<SealedCoding> sealedParts;
  private final Store.Reader reader;
  private final Dictionaries dictionaries;

  OpenTable(
      Manifest manifest,
      Manifests.Sealed content,
      TableKey key,
      Store.Reader reader,
      Dictionaries dictionaries) {
    this.manifest = manifest;
    this.shape = manifest.shape();
    this.sealedParts = content.columns();
    this.definition = content.definition();
    this.sameRowsAs = content.sameRowsAs();
    this.hash = Manifests.hash(manifest);
    this.lineage = requireNonNullElse(content.lineage(), Lineage.unsealed(hash));
    this.batches =
        new Batches(
            manifest.batches(),
            requireNonNullElse(content.refusedBatches(), "0".repeat(manifest.batches().size())));
    this.builtFrom = content.builtFrom();
    this.key = key;
    this.reader = reader;
    this.dictionaries = dictionaries;
  }

  /** Without the dictionary, and so without a request. */
  public Coding outline(int column) {
    return column == sealedParts.size()
        ? LIVE
        : new Coding(shape.stored(column), sealedParts.get(column), null);
  }

  /** It may fetch a dictionary, so whether it is called must not depend on a secret. */
  public Coding coding(int column) {
    Coding outline = outline(column);
    if (!outline.shape().text()) {
      return outline;
    }
    String id = requireNonNull(manifest.dictionaries().get(outline.shape().name()));
    return new Coding(
        outline.shape(),
        outline.sealedPart(),
        dictionaries.get(
            id,
            () -> reader.dictionary(shape.name(), column),
            blob ->
                Dictionary.open(key.seal(), shape.name(), outline.shape(), blob)
                    .filter(opened -> Seal.digest(List.of(blob)).equals(id))
                    .orElseThrow(
                        () ->
                            TableShape.damaged(
                                shape.dictionaryLabel(column, id),
                                "it is not what its key sealed"))));
  }

  public int chunks() {
    return manifest.chunks().size();
  }

  /**
   * The values of a column in one chunk. Only the owner's own ciphertexts are decrypted, since how
   * a change goes on after a forged one could tell the service about the key.
   */
  public List<@Nullable Object> values(int chunk, int column, Coding coding) {
    List<byte[]> planes = reader.chunk(shape.name(), column, chunk);
    String id = manifest.chunks().get(chunk).get(column);
    if (!Seal.digest(planes).equals(id)) {
      throw TableShape.damaged(shape.label(chunk, column, id), "it is not what was stored");
    }
    int slots = key.ring().slots();
    return Planes.decrypt(
        key,
        coding,
        chunk,
        column,
        (int) Math.min(slots, shape.rows() - (long) chunk * slots),
        planes);
  }
}
