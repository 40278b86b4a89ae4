package dev.tacit.protocol.encrypted;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the service learns about an encrypted table, and all that its circuits depend on.
 *
 * @param rows deleted ones included; every chunk but the last is full, and so is that of a view
 * @param sources as in {@link TableInfo}
 * @param runs the rows that each part of an index covers, in turn. An append adds a run, so that it
 *     need not write every index again
 * @param reads as in {@link TableInfo}
 */
public record TableShape(
    String name,
    long rows,
    Encryption encryption,
    List<ColumnShape> columns,
    Map<String, Long> sources,
    List<Long> runs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> reads) {
  public static final int MAX_COLUMNS = 1000;

  /**
   * A row's position in its table, as a column that a step can return. No stored column has its
   * name. It follows the marks of the live rows, and has neither pages nor planes.
   */
  public static final Column ROW_NUMBER = new Column("\0row", DataType.BIGINT, false);

  public TableShape {
    sources = Objects.requireNonNullElse(sources, Map.of());
    runs = Objects.requireNonNullElse(runs, List.of());
  }

  public TableShape(
      String name,
      long rows,
      Encryption encryption,
      List<ColumnShape> columns,
      Map<String, Long> sources,
      List<Long> runs) {
    this(name, rows, encryption, columns, sources, runs, null);
  }

  public int rowNumber() {
    return columns.size() + 1;
  }

  public ColumnShape column(String name) {
    return stored(indexOf(name));
  }

  public int chunks(Ring ring) {
    return Math.toIntExact((rows + ring.slots() - 1) / ring.slots());
  }

  /** A column by position; the one after the last is {@link ColumnShape#LIVE}. */
  public ColumnShape stored(int index) {
    if (index == rowNumber()) {
      return new ColumnShape(ROW_NUMBER, Long.SIZE, List.of(), null);
    }
    return index < columns.size()
        ? columns.get(index)
        : scannable() ? ColumnShape.LIVE : ColumnShape.LIVE.withRoles(List.of());
  }

  /** Whether any column has planes. */
  public boolean scannable() {
    return columns.stream().anyMatch(column -> column.planes() > 0);
  }

  /** The first row of a run. */
  public long runStart(int run) {
    return runs.stream().limit(run).mapToLong(Long::longValue).sum();
  }

  /** The files of a column, or of the live rows. */
  public List<FileName> files(int column) {
    return Stream.concat(
            Stream.of(FileName.cells(column)),
            IntStream.range(0, column < columns.size() ? runs.size() : 0)
                .mapToObj(run -> new FileName(column, run)))
        .toList();
  }

  public TableShape withEncryption(Encryption changed) {
    return new TableShape(name, rows, changed, columns, sources, runs, reads);
  }

  public int indexOf(String column) {
    if (column.equals(ROW_NUMBER.name())) {
      return rowNumber();
    }
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name().equalsIgnoreCase(column))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Table "
                        + name
                        + " has no column "
                        + column
                        + ". Use one of "
                        + columns.stream().map(ColumnShape::name).collect(Collectors.joining(", "))
                        + "."));
  }

  /** The size of one plane of a column. */
  public long planeBytes(Ring ring, int index) {
    return ring.planeBytes(stored(index).level(encryption.depth()));
  }

  /** The size of a column's planes in one chunk. */
  public long chunkBytes(Ring ring, int index) {
    return stored(index).planes() * planeBytes(ring, index);
  }

  /**
   * The other tables that share a domain with it. A domain belongs to a key, since its dictionary
   * is sealed.
   */
  public List<TableInfo> peers(List<TableInfo> tables) {
    List<String> domains = info(0).domains();
    return tables.stream()
        .filter(
            other ->
                !other.name().equalsIgnoreCase(name)
                    && other.encryption() != null
                    && encryption.keyId().equals(other.encryption().keyId())
                    && domains.stream().anyMatch(other.domains()::contains))
        .toList();
  }

  /** What {@link Commit.Table#peers} must be. */
  public Map<String, Long> peerVersions(List<TableInfo> tables) {
    return peers(tables).stream().collect(Collectors.toMap(TableInfo::name, TableInfo::version));
  }

  public TableInfo info(long version) {
    List<String> domains =
        columns.stream()
            .map(ColumnShape::domain)
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList();
    return new TableInfo(
        name,
        version,
        rows,
        columns.stream().map(ColumnShape::column).toList(),
        encryption,
        domains,
        Policy.OPEN,
        sources,
        reads);
  }

  public static TacitException damaged(String label, String how) {
    return new TacitException(
        ErrorCode.DAMAGED_CHUNK,
        label
            + " is damaged: "
            + how
            + ". Restore it from a backup, or load the table again with --replace. Drop a cube,"
            + " and prepare it again.");
  }

  public String dictionaryLabel(int index, String blob) {
    return "The dictionary of " + name + "." + stored(index).name() + " (blob " + blob + ")";
  }

  /** Names a sealed page for a person. */
  public String pageLabel(FileName file, long page, String blob) {
    return "Page %d of %s%s.%s (blob %s)"
        .formatted(
            page, file.isIndex() ? "the index of " : "", name, stored(file.column()).name(), blob);
  }

  /** Names a chunk of a column for a person. */
  public String label(int chunk, int index, String blob) {
    return "Chunk " + chunk + " of " + name + "." + stored(index).name() + " (blob " + blob + ")";
  }
}
