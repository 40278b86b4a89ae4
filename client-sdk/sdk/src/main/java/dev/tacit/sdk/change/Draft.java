package dev.tacit.sdk.change;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.trust.Lineage;
import dev.tacit.sdk.vault.Batches;
import dev.tacit.sdk.vault.Cells;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.Manifests;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.SealedCoding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a table while its codings are worked out. Nothing of it has left the client.
 */
final class Draft {
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 2;

  /** An index's last run takes in those before it that are small, or under this many times it. */
  private static final int RUN_RATIO = 4;

  private static final int SMALL_RUN_CHUNKS = 4;

  /** Under this many rows, that a column has no repeats says more than it saves. */
  private static final int KEYED_ROWS = 256;

  final String name;

  /** The version whose rows stay where they are; null if there is none. */
  final @Nullable StoredRows base;

  final List<Coding> codings;
  private final List<ValueProfile> profiles;
  private long addedRows;
  private long deletedRows;
  private long leastRows;
  private long heapBytes;
  private Map<String, Long> sources = Map.of();
  private @Nullable String definition;
  private List<Long> sameRowsAs = List.of();
  private Map<String, String> builtFrom = Map.of();
  private boolean settled;
  private boolean folds;
  private @Nullable List<String> reads;

  Declarations declarations;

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
    this.declarations = base == null ? Declarations.NONE : base.table.declarations;
    this.codings = new ArrayList<>(codings);
    this.profiles = codings.stream().map(ValueProfile::new).toList();
  }

  /**
   * The same columns as a stored table, with the dictionaries of those that may change and of their
   * domains.
   */
  static Draft on(StoredRows base, Set<Integer> changing, UnaryOperator<ColumnShape> reshape) {
    TableShape shape = base.table.shape;

    Set<String> grids =
        changing.stream()
            .filter(column -> column < base.live())
            .map(column -> reshape.apply(shape.stored(column)).grid())
            .collect(Collectors.toSet());
    Draft draft =
        new Draft(
            shape.name(),
            base,
            IntStream.range(0, shape.columns().size())
                .mapToObj(
                    column -> {
                      ColumnShape reshaped = reshape.apply(shape.stored(column));
                      boolean coded = reshaped.coded() && grids.contains(reshaped.grid());
                      Coding stored = coded ? base.coding(column) : base.table.outline(column);
                      return new Coding(
                          reshaped,
                          stored.sealedPart(),
                          coded
                              ? Objects.requireNonNullElse(stored.dictionary(), Dictionary.EMPTY)
                              : null);
                    })
                .toList());
    return draft.keepDefinition(base.table, shape.sources());
  }

  private Draft keepDefinition(OpenTable table, Map<String, Long> versions) {
    definition = table.definition;
    sources = versions;
    builtFrom = table.builtFrom;
    reads = table.shape.reads();
    return this;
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
    draft.keepDefinition(base.table, sources).sameRowsAs = sameRowsAs;
    if (base.table.outdated()) {
      draft.measureTexts(base);
    }
    return draft;
  }

  /** Format 1 has no widths for its texts, and a dictionary even where there are no planes. */
  private void measureTexts(StoredRows stored) {
    codings.replaceAll(
        coding ->
            coding.shape().coded()
                ? coding
                : new Coding(coding.shape(), coding.sealedPart(), null));
    for (int column = 0; column < codings.size(); column++) {
      if (codings.get(column).shape().text()) {
        admitStored(stored, column);
      }
    }
  }

  /** Makes room for every value that a column has, as for a dictionary that it lacks. */
  void admitStored(StoredRows stored, int column) {
    long row = 0;
    for (int chunk = 0; chunk < stored.table.chunks(); chunk++) {
      for (Object value : stored.table.values(chunk, column)) {
        occupy(column, row++, value);
        if (value != null) {
          admit(column, value);
        }
      }
    }
  }

  /** A view keeps the chunks that it had. */
  void padTo(long rows) {
    leastRows = rows;
  }

  /** Makes it a materialized view of those versions of tables, with the ids of their rows. */
  void define(String sql, Map<String, Long> tables, Map<String, String> rows) {
    builtFrom = rows;
    definition = sql;
    sources = tables;
  }

  /** Makes it a view that stores no rows. */
  void define(String sql, List<String> tables) {
    definition = sql;
    reads = tables;
  }

  /** Says that it only takes in its base's log. */
  void markFolded() {
    folds = true;
  }

  /** Whether it is a materialized view. */
  boolean view() {
    return !sources.isEmpty();
  }

  void setNotNull(int column, boolean notNull) {
    Coding coding = codings.get(column);
    SealedCoding old = coding.sealedPart();
    SealedCoding.Declared declared =
        Objects.requireNonNullElse(old.declared(), new SealedCoding.Declared(false, null, null));
    codings.set(
        column,
        new Coding(
            coding.shape(),
            new SealedCoding(
                old.step(),
                old.offset(),
                old.first(),
                old.end(),
                new SealedCoding.Declared(notNull, declared.min(), declared.max()),
                old.firstYear()),
            coding.dictionary()));
  }

  /** The lineage that follows a table's. A copy under another key has the same rows. */
  Lineage after(OpenTable parent) {
    Lineage child = parent.lineage.child(parent.hash);
    return sameRowsAs.isEmpty() ? child : child.withRowsOf(parent.lineage);
  }

  Manifests.Sealed sealed(Lineage lineage, Batches batches, long liveRows) {
    return new Manifests.Sealed(
        codings.stream().map(Coding::sealedPart).toList(),
        definition,
        sameRowsAs,
        lineage,
        builtFrom,
        batches.refused(),
        declarations,
        liveRows,
        folds);
  }

  /** Whether a failure on the way to the upload was that of a value. None fails after this. */
  boolean refuses(TacitException failure) {
    return !settled && HeldFailure.isOfValue(failure);
  }

  long addedRows() {
    return addedRows;
  }

  /** Those that it appends with values. */
  long liveRows() {
    return addedRows - deletedRows;
  }

  private long storedRows() {
    return base == null ? 0 : base.table.shape.rows();
  }

  /** New rows share a page with the last stored ones, and may repeat any value. */
  private void beginAppend() {
    long stored = storedRows();
    for (int column = 0; base != null && column < codings.size(); column++) {
      mayRepeat(column);
      if (codings.get(column).shape().text() && stored % PageLayout.ROWS != 0) {
        long row = stored - stored % PageLayout.ROWS;
        for (Object value : base.lastPage(column)) {
          occupy(column, row++, value);
        }
      }
    }
  }

  /** Ends a column's time as a key. */
  void mayRepeat(int column) {
    setKey(column, false);
  }

  /**
   * Marks the declared keys of one column, and in a new table the whole numbers and texts whose
   * values are all distinct.
   */
  void markKeys(IntPredicate distinct) {
    for (int column = 0;
        base == null && !view() && addedRows > KEYED_ROWS && column < codings.size();
        column++) {
      ColumnShape shape = codings.get(column).shape();
      setKey(
          column,
          (shape.text() || shape.column().type().kind() == DataType.Kind.INTEGER)
              && distinct.test(column));
    }
    for (int column = 0; column < codings.size(); column++) {
      List<String> alone = List.of(codings.get(column).shape().name());
      if (declarations.keys().stream().anyMatch(key -> key.columns().equals(alone))) {
        setKey(column, true);
      }
    }
  }

  private void setKey(int column, boolean key) {
    Coding coding = codings.get(column);
    codings.set(
        column, coding.withShape(coding.shape().withSealed(coding.shape().sealed().withKey(key))));
  }

  /** Makes room in a row's page for the longest of those values. Rows come in order. */
  void occupy(int column, long row, @Nullable Object value, @Nullable Object other) {
    if (codings.get(column).shape().text()) {
      profiles
          .get(column)
          .occupy(row, Math.max(Cells.bytes((String) value), Cells.bytes((String) other)));
    }
  }

  private void occupy(int column, long row, @Nullable Object value) {
    occupy(column, row, value, null);
  }

  /** Makes room for a value. */
  void admit(int column, @Nullable Object value) {
    admit(column, value, ValueProfile::add);
  }

  /** As {@link ValueProfile#addUnused}. */
  void admitUnused(int column, @Nullable Object value) {
    admit(column, value, ValueProfile::addUnused);
  }

  private void admit(
      int column, @Nullable Object value, BiConsumer<ValueProfile, @Nullable Object> add) {
    ValueProfile profile = profiles.get(column);
    long before = profile.heapBytes();
    add.accept(profile, value);
    heapBytes += profile.heapBytes() - before;
    if (heapBytes > MAX_HEAP_BYTES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          ("The distinct texts of %s take over %d MB, which is half of Java's heap. Give columns"
                  + " of free text no role, or give it more, as with"
                  + " TACIT_JAVA_OPTS=-Xmx%dm.")
              .formatted(name, MAX_HEAP_BYTES >> 20, MAX_HEAP_BYTES >> 18));
    }
  }

  /** Makes room for rows that will be appended. */
  void admit(Rows rows) {
    beginAppend();
    rows.forEach(
        row -> {
          for (int column = 0; column < profiles.size(); column++) {
            if (!row.isEmpty()) {
              admit(column, row.get(column));
            }
            occupy(column, storedRows() + addedRows, row.isEmpty() ? null : row.get(column));
          }
          addedRows++;
          deletedRows += row.isEmpty() ? 1 : 0;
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
    Collections.copy(codings, Codings.grow(codings, profiles, domains, rows(ring)));
    settled = true;
  }

  /** A view has whole chunks, since its count of rows follows from the stored values. */
  private long rows(Ring ring) {
    long rows = storedRows() + addedRows;
    return view()
        ? (long) ring.slots() * Math.max(1, Powers.cover(Math.max(leastRows, rows), ring.slots()))
        : rows;
  }

  TableShape shape(Encryption encryption, Ring ring) {
    return new TableShape(
        name,
        rows(ring),
        encryption,
        codings.stream().map(Coding::shape).toList(),
        sources,
        runs(ring),
        reads);
  }

  private List<Long> runs(Ring ring) {
    List<Long> runs = new ArrayList<>(base == null ? List.of() : base.table.shape.runs());
    long last = rows(ring) - runs.stream().mapToLong(Long::longValue).sum();
    if (last > 0) {
      while (!runs.isEmpty()
          && runs.get(runs.size() - 1)
              < Math.max(RUN_RATIO * last, (long) SMALL_RUN_CHUNKS * ring.slots())) {
        last += runs.remove(runs.size() - 1);
      }
      runs.add(last);
    }
    return runs;
  }

  /** That of a column of its shape, or of the live rows. */
  Coding coding(int column, TableShape shape) {
    return column < codings.size()
        ? codings.get(column)
        : OpenTable.LIVE.withShape(shape.stored(column));
  }
}
