package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * All that the service learns about an encrypted table, and all that its circuits depend on.
 *
 * @param rows deleted ones included; every chunk but the last is full, and so is that of a view
 * @param sources as in {@link TableInfo}
 */
public record TableShape(
    String name,
    long rows,
    Encryption encryption,
    List<ColumnShape> columns,
    Map<String, Long> sources) {
  public static final int MAX_COLUMNS = 1000;

  public TableShape {
    sources = Objects.requireNonNullElse(sources, Map.of());
  }

  public ColumnShape column(String name) {
    return stored(indexOf(name));
  }

  public int chunks(Ring ring) {
    return Math.toIntExact((rows + ring.slots() - 1) / ring.slots());
  }

  /** A column by position; the one after the last is {@link ColumnShape#LIVE}. */
  public ColumnShape stored(int index) {
    return index == columns.size() ? ColumnShape.LIVE : columns.get(index);
  }

  public int indexOf(String column) {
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

  /** The size of one chunk of a column. */
  public long chunkBytes(Ring ring, int index) {
    return stored(index).planes() * ring.planeBytes(encryption.depth());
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

  /** What {@link Commit#peers} must be. */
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
        sources);
  }

  public static TacitException damaged(String label, String how) {
    return new TacitException(
        ErrorCode.DAMAGED_CHUNK,
        label
            + " is damaged: "
            + how
            + ". Restore it from a backup, or load the table again with --replace.");
  }

  public String dictionaryLabel(int index, String blob) {
    return "The dictionary of " + name + "." + stored(index).name() + " (blob " + blob + ")";
  }

  /** Names a chunk of a column for a person. */
  public String label(int chunk, int index, String blob) {
    return "Chunk " + chunk + " of " + name + "." + stored(index).name() + " (blob " + blob + ")";
  }
}
