package dev.tacit.sdk.change;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.trust.Lineage;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.Manifests;
import dev.tacit.sdk.vault.OpenTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a table while its codings are worked out. Nothing of it has left the client.
 */
final class Draft {
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 2;

  private static final Set<ErrorCode> REFUSALS =
      Set.of(
          ErrorCode.CONSTRAINT,
          ErrorCode.INVALID_PARAMETER,
          ErrorCode.ARITHMETIC,
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.BAD_FILE);

  final String name;

  /** The version whose rows stay where they are; null if there is none. */
  final @Nullable StoredRows base;

  final List<Coding> codings;
  private final List<ValueProfile> profiles;
  private long addedRows;
  private long deletedRows;
  private long heapBytes;
  private Map<String, Long> sources = Map.of();
  private @Nullable String definition;
  private List<Long> sameRowsAs = List.of();
  private Map<String, String> builtFrom = Map.of();
  private boolean settled;

  /** A text column has its dictionary if its values or codes may change. */
  Draft(String name, @Nullable StoredRows base, List<Coding> codings) {
    TableInfo.checkName(name);
    if (codings.size() > TableShape.MAX_COLUMNS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "An encrypted table has up to "
              + TableShape.MAX_COLUMNS
              + " columns. Choose some with --columns.");
    }
    this.name = name;
    this.base = base;
    this.codings = new ArrayList<>(codings);
    this.profiles = codings.stream().map(ValueProfile::new).toList();
  }

  /**
   * The same columns as a stored table, with the dictionaries of those that may change and of their
   * domains.
   */
  static Draft on(StoredRows base, Set<Integer> changing, UnaryOperator<ColumnShape> reshape) {
    TableShape shape = base.table.shape;
    if (base.table.definition != null) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          shape.name()
              + " is a materialized view, and follows its tables. Change "
              + String.join(" or ", new TreeSet<>(shape.sources().keySet()))
              + ".");
    }
    Set<String> grids =
        changing.stream()
            .map(column -> reshape.apply(shape.stored(column)).grid())
            .collect(Collectors.toSet());
    return new Draft(
        shape.name(),
        base,
        IntStream.range(0, shape.columns().size())
            .mapToObj(
                column -> {
                  ColumnShape reshaped = reshape.apply(shape.stored(column));
                  return (grids.contains(reshaped.grid())
                          ? base.coding(column)
                          : base.table.outline(column))
                      .withShape(reshaped);
                })
            .toList());
  }

  /**
   * A table or view as it stands, deleted rows and bit widths too, to be written under another key.
   *
   * @param sameRowsAs the versions that it will stand in for
   */
  static Draft copy(StoredRows base, Map<String, Long> sources, List<Long> sameRowsAs) {
    Draft draft =
        new Draft(
            base.table.shape.name(),
            base,
            IntStream.range(0, base.live()).mapToObj(base::coding).toList());
    draft.definition = base.table.definition;
    draft.sources = sources;
    draft.sameRowsAs = sameRowsAs;
    draft.builtFrom = base.table.builtFrom;
    return draft;
  }

  /** Makes it a materialized view of those versions of tables, with the ids of their rows. */
  void define(String sql, Map<String, Long> tables, Map<String, String> rows) {
    builtFrom = rows;
    definition = sql;
    sources = tables;
  }

  boolean view() {
    return definition != null;
  }

  /** The lineage that follows a table's. A copy under another key has the same rows. */
  Lineage after(OpenTable parent) {
    Lineage child = parent.lineage.child(parent.hash);
    return sameRowsAs.isEmpty() ? child : child.withRowsOf(parent.lineage);
  }

  Manifests.Sealed sealed(Lineage lineage, Batches batches) {
    return new Manifests.Sealed(
        codings.stream().map(Coding::sealedPart).toList(),
        definition,
        sameRowsAs,
        lineage,
        builtFrom,
        batches.refused());
  }

  /** Whether a failure on the way to the upload was that of a value. None fails after this. */
  boolean refuses(TacitException failure) {
    return !settled && REFUSALS.contains(failure.code());
  }

  /** Appends rows that are deleted from the start, and hold no values. */
  void admitDeleted(long rows) {
    deletedRows += rows;
    addedRows += rows;
  }

  long deletedRows() {
    return deletedRows;
  }

  /** Makes room for a value. */
  void admit(int column, @Nullable Object value) {
    ValueProfile profile = profiles.get(column);
    long before = profile.heapBytes();
    profile.add(value);
    heapBytes += profile.heapBytes() - before;
    if (heapBytes > MAX_HEAP_BYTES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          ("The distinct texts of %s take over %d MB, which is half of Java's heap. Leave columns"
                  + " of free text out with --columns, or give it more, as with"
                  + " TACIT_JAVA_OPTS=-Xmx%dm.")
              .formatted(name, MAX_HEAP_BYTES >> 20, MAX_HEAP_BYTES >> 18));
    }
  }

  /** Makes room for rows that will be appended. */
  void admit(Rows rows) {
    rows.forEach(
        row -> {
          for (int column = 0; column < profiles.size(); column++) {
            admit(column, row.get(column));
          }
          addedRows++;
        });
  }

  /** The padded size of the dictionaries that may change. */
  long dictionaryCodes() {
    return codings.stream()
        .filter(coding -> coding.dictionary() != null)
        .mapToLong(coding -> 1L << coding.shape().bits())
        .sum();
  }

  /** Fixes the codings, once every value has been admitted. */
  void settle(Ring ring, Map<String, Dictionary> domains) {
    Collections.copy(codings, Codings.grow(codings, profiles, domains));
    codings.replaceAll(
        coding -> coding.withShape(coding.shape().withLayout(TableRings.layout(ring))));
    settled = true;
  }

  /** A view has whole chunks, since its count of rows follows from the stored values. */
  TableShape shape(Encryption encryption, Ring ring) {
    long rows = (base == null ? 0 : base.table.shape.rows()) + addedRows;
    return new TableShape(
        name,
        view() ? (long) ring.slots() * Math.max(1, Powers.cover(rows, ring.slots())) : rows,
        encryption,
        codings.stream().map(Coding::shape).toList(),
        sources);
  }

  /** The columns that are written again in every chunk. */
  Set<Integer> rewritten(Edit edit) {
    Set<Integer> columns = new TreeSet<>(edit.writes());
    for (int column = 0; base != null && column < codings.size(); column++) {
      Coding coding = codings.get(column);
      if (!coding.keepsPlanesOf(
          coding.dictionary() == null ? base.table.outline(column) : base.coding(column))) {
        columns.add(column);
      }
    }
    return columns;
  }

  /**
   * The chunks that stay in place. Appended rows fill the last one first, so small appends never
   * add up to small chunks.
   */
  int keptChunks(Ring ring) {
    return base == null
        ? 0
        : addedRows == 0 ? base.table.chunks() : (int) (base.table.shape.rows() / ring.slots());
  }

  UploadEstimate estimate(Encryption encryption, Ring ring, Edit edit) {
    TableShape shape = shape(encryption, ring);
    Set<Integer> rewritten = rewritten(edit);
    long planeBytes = shape.chunks(ring) * ring.planeBytes(encryption.depth());
    long upload = 0;
    List<UploadEstimate.WrittenColumn> sizes = new ArrayList<>();
    for (int index = 0; index <= codings.size(); index++) {
      ColumnShape column = shape.stored(index);
      Dictionary dictionary = index < codings.size() ? codings.get(index).dictionary() : null;
      long sealed = dictionary == null ? 0 : dictionary.paddedBytes(column.bits());
      long written =
          (shape.chunks(ring) - (rewritten.contains(index) ? 0 : keptChunks(ring)))
              * shape.chunkBytes(ring, index);
      upload += written + sealed;
      if (index < codings.size() && (written > 0 || base == null)) {
        sizes.add(
            new UploadEstimate.WrittenColumn(
                column,
                column.planes() * planeBytes + sealed,
                column.digitPlanes() * planeBytes,
                (column.planes() - column.readablePlanes() - column.digitPlanes()) * planeBytes));
      }
    }
    return new UploadEstimate(shape.rows(), encryption, upload, sizes);
  }
}
