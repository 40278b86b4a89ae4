package dev.tacit.files;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.wire.FileTypes;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** A Parquet file, read through DuckDB, whose text for every value is exact. */
final class ParquetSource implements Source {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /**
   * A top-level column.
   *
   * @param type DuckDB's name for its type
   * @param cut whether the file can hold nanoseconds that DuckDB drops
   */
  private record Stored(String name, String type, boolean nested, boolean cut, int precision) {}

  private final Content file;
  private final String path;
  private final List<Stored> columns = new ArrayList<>();

  /** The full types that an export names, for the fields whose stored kind agrees. */
  private final Map<Integer, DataType> exported = new HashMap<>();

  static boolean recognises(Content file) throws IOException {
    try (InputStream in = file.open()) {
      // The byte after the magic opens a binary header, which tells a CSV column "PAR1" apart.
      return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC) && !continuesAsText(in.read());
    }
  }

  private static boolean continuesAsText(int next) {
    return ",;|\t\n\r_ ".indexOf(next) >= 0;
  }

  ParquetSource(Content file) throws IOException {
    this.file = file;
    // DuckDB takes every path as a glob.
    path = DuckDb.literal(file.path().toAbsolutePath().toString().replaceAll("[\\[*?]", "[$0]"));
    // The schema keeps repeated names, which a query on the data would rename.
    String sql =
        "SELECT name, coalesce(duckdb_type, ''), num_children,"
            + " type = 'INT96' OR logical_type LIKE '%NanoSeconds%', precision FROM parquet_schema("
            + path
            + ") OFFSET 1";
    try (Connection db = DuckDb.open();
        Statement statement = db.createStatement();
        ResultSet schema = statement.executeQuery(sql)) {
      int descendants = 0;
      while (schema.next()) {
        int children = schema.getInt(3);
        if (descendants == 0) {
          String type = schema.getString(2);
          boolean nested = children > 0 || type.endsWith("]");
          boolean cut = schema.getBoolean(4) && !type.contains("_NS");
          columns.add(new Stored(schema.getString(1), type, nested, cut, schema.getInt(5)));
        } else {
          descendants--;
        }
        descendants += children;
      }
      List<DataType> types = claimedTypes(db);
      for (int i = 0; types.size() == columns.size() && i < types.size(); i++) {
        if (holds(columns.get(i).type(), types.get(i))) {
          exported.put(i, types.get(i));
        }
      }
    } catch (SQLException e) {
      throw damaged(e);
    }
  }

  private List<DataType> claimedTypes(Connection db) throws SQLException {
    try (Statement statement = db.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE key = encode('%s')"
                    .formatted(path, FileTypes.KEY))) {
      return row.next()
          ? Objects.requireNonNullElse(
              Json.read(
                      row.getString(1).getBytes(StandardCharsets.UTF_8),
                      FileTypes.class,
                      ErrorCode.BAD_FILE)
                  .types(),
              List.of())
          : List.of();
    }
  }

  /** Another tool may have changed a column and kept the metadata. */
  private static boolean holds(String stored, @Nullable DataType claimed) {
    if (claimed == null || claimed.kind() == null || claimed.is(Declared.SPAN)) {
      return false;
    }
    return switch (claimed.kind()) {
      case DECIMAL ->
          claimed.is(Declared.NUMERIC)
              ? stored.equals("VARCHAR")
              : stored.matches("DECIMAL\\(\\d+, ?" + claimed.scale() + "\\)");
      case INTEGER -> stored.equals("BIGINT");
      case DOUBLE -> stored.equals("DOUBLE");
      case TEXT -> stored.equals("VARCHAR");
      case TIMESTAMP -> stored.equals("TIMESTAMP");
      case TIMESTAMPTZ -> stored.equals("TIMESTAMP WITH TIME ZONE");
      case BOOLEAN, DATE -> false;
    };
  }

  @Override
  public List<String> names() {
    return columns.stream().map(Stored::name).toList();
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public boolean fillsEveryField() {
    return false;
  }

  @Override
  public boolean holdsNumbers(int field) {
    return kind(field) != Kind.TEXT;
  }

  @Override
  public DecimalMark usualMark() {
    return DecimalMark.POINT;
  }

  @Override
  public Kind kind(int field) {
    Stored column = columns.get(field);
    DataType claimed = exported.get(field);
    if (claimed != null) {
      return claimed.kind();
    } else if (column.precision() > DataType.MAX_PRECISION) {
      // DuckDB would read it through a double, and lose digits.
      throw Refusals.badFile(
          "Column \"%s\" is a decimal of %d digits, and at most 38 can be read exactly. Export it narrower or as text, or name the other columns with --columns."
              .formatted(column.name(), column.precision()));
    }
    return switch (column.nested() ? "" : column.type().replaceFirst("^U(?!UID)|[( _].*", "")) {
      case "BOOLEAN" -> Kind.BOOLEAN;
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT" -> Kind.INTEGER;
      case "DECIMAL" -> Kind.DECIMAL;
      case "FLOAT", "DOUBLE" -> Kind.DOUBLE;
      case "DATE" -> Kind.DATE;
      case "TIMESTAMP", "TIMESTAMPTZ" ->
          column.type().matches(".*(TZ|WITH TIME ZONE).*") ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP;
      case "VARCHAR", "JSON", "UUID", "TIME", "INTERVAL", "BLOB", "\"NULL\"" -> Kind.TEXT;
      default ->
          throw Refusals.badFile(
              "Column \"%s\" has the type %s, and a table cannot hold such values. Name the other columns with --columns."
                  .formatted(column.name(), column.type()));
    };
  }

  @Override
  public DataType type(int field) {
    DataType plain = new DataType(kind(field), 0, 0);
    DataType claimed = exported.get(field);
    if (claimed != null) {
      return claimed.kind() == Kind.DECIMAL && !claimed.freeScale()
          ? DataType.decimal(claimed.scale(), claimed.scale())
          : plain.like(claimed);
    }
    return switch (columns.get(field).type()) {
      case "SMALLINT" -> DataType.SMALLINT;
      case "INTEGER" -> DataType.INTEGER;
      case "FLOAT" -> DataType.REAL;
      case "TIME" -> DataType.TIME;
      case "INTERVAL" -> DataType.INTERVAL;
      case "UUID" -> DataType.UUID;
      case "BLOB" -> DataType.BYTEA;
      default -> plain;
    };
  }

  @Override
  public long scan(int[] fields, Sink sink, Consumer<String> notes) {
    String sql =
        Arrays.stream(fields)
                .mapToObj(this::asText)
                .collect(Collectors.joining(", ", "SELECT ", ""))
            + " FROM read_parquet("
            + path
            + ", hive_partitioning = false)";
    long rows = 0;
    try (Connection db = DuckDb.open();
        Statement statement = db.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      // Whole chunks, because a ResultSet makes a native call for each string.
      try (PreparedStatement query = db.prepareStatement(sql);
          DuckDBChunkedResult result = query.unwrap(DuckDBPreparedStatement.class).query()) {
        while (nextChunk(result)) {
          rows += emit(result.chunk(), rows, fields, sink);
        }
      }
      // A chunked result can end without an error when DuckDB fails part way.
      try (ResultSet footer =
          statement.executeQuery("SELECT num_rows FROM parquet_file_metadata(" + path + ")")) {
        if (!footer.next() || footer.getLong(1) != rows) {
          throw new SQLException("it is damaged somewhere after row " + rows);
        }
      }
    } catch (SQLException e) {
      throw damaged(e);
    }
    Arrays.stream(fields).mapToObj(columns::get).forEach(column -> note(column, notes));
    return rows;
  }

  private boolean nextChunk(DuckDBChunkedResult result) {
    try {
      return result.nextChunk();
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  private long emit(DuckDBDataChunkReader chunk, long rowsBefore, int[] fields, Sink sink) {
    DuckDBReadableVector[] vectors = new DuckDBReadableVector[fields.length];
    Arrays.setAll(vectors, chunk::vector);
    @Nullable String[] cells = new String[columns.size()];
    long count = chunk.rowCount();
    for (long row = 0; row < count; row++) {
      long position = rowsBefore + row + 1;
      for (int i = 0; i < fields.length; i++) {
        cells[fields[i]] = withoutNul(vectors[i].getString(row), fields[i], position);
      }
      sink.accept(position, cells);
    }
    return count;
  }

  /** DuckDB prints a float with the fewest digits that read back as the same float. */
  private String asText(int field) {
    String column = "#" + (field + 1);
    String text = column + "::VARCHAR";
    if (!floating(columns.get(field))) {
      return columns.get(field).type().equals("BLOB") ? "'\\x' || hex(" + column + ")" : text;
    }
    // The spellings that a user gives to --null: NaN, Infinity, and -999 rather than -999.0.
    return ("CASE WHEN isnan(%1$s) THEN 'NaN' WHEN isinf(%1$s) THEN if(%1$s > 0, 'Infinity',"
            + " '-Infinity') WHEN suffix(%2$s, '.0') THEN left(%2$s, -2) ELSE %2$s END")
        .formatted(column, text);
  }

  private static boolean floating(Stored column) {
    return column.type().equals("FLOAT") || column.type().equals("DOUBLE");
  }

  private @Nullable String withoutNul(@Nullable String text, int field, long row) {
    if (text != null && text.indexOf(0) >= 0) {
      throw new Field(field, columns.get(field).name(), unit())
          .badRow(
              new Cell(row, text),
              "holds a NUL character",
              "Remove it, or leave the column out with --columns");
    }
    return text;
  }

  private void note(Stored column, Consumer<String> notes) {
    String subject = "Column \"" + column.name() + "\" ";
    if (column.cut()) {
      notes.accept(subject + "is stored in nanoseconds; any part below a microsecond is dropped.");
    } else if (column.type().matches("TIME[ _].*")) {
      notes.accept(subject + "has the type " + column.type() + " and is read as text.");
    }
  }

  private TacitException damaged(Exception e) {
    if (DuckDb.ranOutOfMemory(e)) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Reading %s takes over %s of memory. Export it with smaller row groups, or as CSV."
              .formatted(file.name(), DuckDb.MEMORY_LIMIT));
    }
    return new TacitException(
        ErrorCode.BAD_FILE,
        "Cannot read %s as Parquet, since it is damaged or cut short. Copy or export it again."
            .formatted(file.name()),
        e);
  }
}
