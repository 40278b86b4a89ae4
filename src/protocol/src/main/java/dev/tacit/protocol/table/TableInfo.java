package dev.tacit.protocol.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.math.LongMath;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of a table.
 *
 * @param version unique across all tables, so a table made again never repeats one
 * @param rows for an encrypted table, the service counts those in its sealed columns, deleted ones
 *     too, and a client with its key the live ones
 * @param encryption null for a public table
 * @param domains those that the columns of an encrypted table share
 * @param policy open for an encrypted table, and where the JSON has none
 * @param sources for a materialized view or a cube, the version of each table that it was built
 *     from
 * @param reads for a view that stores no rows, the tables and views that it names; otherwise null
 */
public record TableInfo(
    String name,
    long version,
    long rows,
    List<Column> columns,
    @Nullable Encryption encryption,
    List<String> domains,
    Policy policy,
    Map<String, Long> sources,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> reads) {
  /** No table's name has a dollar sign. */
  public static final String CUBE_PREFIX = "cube$";

  private static final long LEAST_SHOWN_ROWS = 1024;

  public TableInfo {
    domains = Objects.requireNonNullElse(domains, List.of());
    policy = Objects.requireNonNullElse(policy, Policy.OPEN);
    sources = Objects.requireNonNullElse(sources, Map.of());
  }

  public TableInfo(
      String name,
      long version,
      long rows,
      List<Column> columns,
      @Nullable Encryption encryption,
      List<String> domains,
      Policy policy,
      Map<String, Long> sources) {
    this(name, version, rows, columns, encryption, domains, policy, sources, null);
  }

  /** A public table with an open policy. */
  public TableInfo(String name, long version, long rows, List<Column> columns) {
    this(name, version, rows, columns, null, List.of(), Policy.OPEN, Map.of());
  }

  /** Whether it is a materialized view. */
  public boolean view() {
    return !sources.isEmpty() && !cube();
  }

  /** Whether it is a prepared cube, which the catalog keeps as it does a table. */
  public boolean cube() {
    return isCube(name);
  }

  public static boolean isCube(String name) {
    return name.startsWith(CUBE_PREFIX);
  }

  /** What its owner calls a cube. */
  public String cubeId() {
    return name.substring(CUBE_PREFIX.length());
  }

  /** Whether it is a view that stores no rows. */
  public boolean virtual() {
    return reads != null;
  }

  public TableInfo withRows(long count) {
    return new TableInfo(
        name, version, count, columns, encryption, domains, policy, sources, reads);
  }

  public TableInfo allNullable() {
    List<Column> nullable =
        columns.stream().map(column -> new Column(column.name(), column.type(), true)).toList();
    return new TableInfo(
        name, version, rows, nullable, encryption, domains, policy, sources, reads);
  }

  /** This version with another policy, which may name only its columns. */
  public TableInfo withPolicy(Policy changed) {
    if (encryption != null) {
      throw Policy.notForEncrypted();
    }
    Policy.checkNames(changed.unpublished(), columns);
    return new TableInfo(name, version, rows, columns, null, domains, changed.on(columns), sources);
  }

  /**
   * What those who may only aggregate it are shown, and all that their plans may follow. Rows and
   * digits are rounded up, and any unpublished column may be NULL.
   */
  public TableInfo coarse() {
    if (!policy.aggregatesOnly()) {
      return this;
    }
    return new TableInfo(
        name,
        version,
        LongMath.ceilingPowerOfTwo(Math.max(LEAST_SHOWN_ROWS, rows)),
        columns.stream()
            .map(
                column ->
                    policy.publishes(column.name())
                        ? column
                        : new Column(column.name(), column.type().coarse(), true))
            .toList(),
        null,
        domains,
        policy,
        sources);
  }

  /** Refuses a name that no table may have. */
  public static void checkName(String name) {
    if (!name.matches("[\\p{L}_][\\p{L}\\p{N}_]{0,62}")) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A table's name is up to 63 letters, digits and underscores, and does not start with a"
              + " digit. Choose another.");
    }
  }

  /** Refuses an id that no load may have. */
  public static void checkBatch(@Nullable String id) {
    if (id != null && id.length() > 200) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "A batch id is up to 200 characters. Choose a shorter one.");
    }
  }

  public static TacitException changed(String name) {
    return new TacitException(
        ErrorCode.STALE_PLAN, "Table " + name + " has changed. List the tables and try again.");
  }

  public static TacitException unknown(String name) {
    return new TacitException(
        ErrorCode.UNKNOWN_TABLE,
        "There is no table "
            + name
            + ". Make it with CREATE TABLE, or load a file as a new table.");
  }

  public void requirePublic() {
    if (encryption != null) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Table "
              + name
              + " is encrypted, and this would show data to the service. Use --encrypted, or a"
              + " Tacit client with its key.");
    }
  }

  /** The refusal of a query that its protection cannot cover. The cause ends with a remedy. */
  public TacitException restriction(String cause) {
    return new TacitException(
        ErrorCode.FORBIDDEN, "Table " + name + " is aggregates only, and " + cause);
  }

  public TacitException alreadyExists() {
    return new TacitException(
        ErrorCode.TABLE_EXISTS,
        "Table " + name + " exists. Use --append to add to it, or --replace.");
  }
}
