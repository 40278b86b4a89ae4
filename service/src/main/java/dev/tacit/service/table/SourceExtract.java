package dev.tacit.service.table;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.wire.FileTypes;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Outages;
import dev.tacit.service.web.Bodies;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.type.TypeName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyInputStream;

/** The rows of a PostgreSQL table at one moment, in a scratch file. */
final class SourceExtract implements AutoCloseable {

  private static final String NUMBER = "-?[0-9.]+";
  private static final String FLOAT = NUMBER + "(e[+-][0-9]+)?";
  private static final String TIME = "[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]+)?";

  private final Path csv;
  private final Path parquet;
  private final List<Field> fields = new ArrayList<>();
  private String sha256 = "";

  /**
   * A column of the source.
   *
   * @param expression how PostgreSQL is to spell it
   * @param type a decimal takes its scale from the values
   * @param spelling matches the values that Tacit stores, if those are not all
   */
  private record Field(String name, String expression, DataType type, @Nullable String spelling) {}

  private SourceExtract(Path scratch) {
    String name = Ids.random();
    this.csv = scratch.resolve(name + ".csv");
    this.parquet = scratch.resolve(name + ".parquet");
  }

  static SourceExtract read(LinkSource source, String relation, ServiceSettings settings) {
    SourceExtract extract = new SourceExtract(settings.scratch());
    try (Connection connection = source.connect()) {
      extract.copy(connection, relation, settings.bytes(Setting.FILE_MB));
      return extract;
    } catch (SQLException | IOException | RuntimeException e) {
      extract.close();
      throw e instanceof RuntimeException known ? known : failure(e);
    }
  }

  /** Of the names, the types and the rows. */
  String sha256() {
    return sha256;
  }

  <T> T asParquet(Database database, Function<InputStream, T> use) {
    try {
      String typed = database.run(this::typedColumns);
      database.run(
          statement ->
              statement.execute(
                  "COPY (SELECT "
                      + typed
                      + " FROM "
                      + texts()
                      + ") TO "
                      + SqlWriter.quote(parquet.toString())
                      + " ("
                      + FileTypes.of(fields.stream().map(Field::type)).copyOption()
                      + ")"));
      try (InputStream content = Files.newInputStream(parquet)) {
        return use.apply(content);
      }
    } catch (SQLException | IOException e) {
      if (e instanceof IOException || Outages.isFull(e)) {
        throw Outages.of(e);
      }
      // DuckDB's own message would quote the row.
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "The source has a value that Tacit does not store: a number past 38 digits, or a row over"
              + " 2 MB. Link a view that leaves it out.");
    }
  }

  /** The copied rows, with each value as PostgreSQL spelled it. */
  private String texts() {
    return "read_csv("
        + SqlWriter.quote(csv.toString())
        + fields.stream()
            .map(field -> SqlWriter.quote(field.name) + ": 'VARCHAR'")
            .collect(Collectors.joining(", ", ", columns = {", "}"))
        + ", auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"',"
        + " new_line = '\\n', nullstr = '\\N', allow_quoted_nulls = false,"
        + " hive_partitioning = false, parallel = false)";
  }

  /**
   * Casts each column to its type. DuckDB would round a decimal and drop a date's BC, so the texts
   * are measured first.
   */
  private String typedColumns(Statement statement) throws SQLException {
    String probes =
        fields.stream()
            .map(
                field ->
                    "bool_or(NOT regexp_full_match(%1$s, %2$s)), max(strlen(split_part(%1$s, '.', 2)))"
                        .formatted(
                            field.spelling == null ? "''" : SqlWriter.name(field.name),
                            SqlWriter.quote(Objects.requireNonNullElse(field.spelling, ""))))
            .collect(Collectors.joining(", "));
    List<String> casts = new ArrayList<>();
    try (ResultSet row = statement.executeQuery("SELECT " + probes + " FROM " + texts())) {
      row.next();
      for (Field field : fields) {
        if (row.getBoolean(2 * casts.size() + 1)) {
          throw new TacitException(
              ErrorCode.BAD_FILE,
              "Column "
                  + field.name
                  + " of the source has a value that Tacit does not store: NaN, an infinity, or a"
                  + " year BC or past 9999. Link a view that leaves it out, or casts it to text.");
        }
        DataType type =
            field.type.kind() == DataType.Kind.DECIMAL
                ? DataType.decimal(DataType.MAX_PRECISION, row.getInt(2 * casts.size() + 2))
                : field.type.carrier();
        casts.add("CAST(%1$s AS %2$s) AS %1$s".formatted(SqlWriter.name(field.name), type));
      }
    }
    return String.join(", ", casts);
  }

  private void copy(Connection connection, String relation, long limit)
      throws SQLException, IOException {
    String table = resolve(connection, relation);
    try (Statement statement = connection.createStatement()) {
      // The same rows must give the same bytes.
      statement.execute(
          "SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0; SET"
              + " LOCAL extra_float_digits = 1; SET LOCAL TimeZone = 'UTC';"
              + " SET LOCAL IntervalStyle = 'postgres'; SET LOCAL bytea_output = 'hex'");
      Map<String, Field> types = new LinkedHashMap<>();
      try (ResultSet none = statement.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
        for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
          String name = none.getMetaData().getColumnName(i);
          types.put(
              name,
              field(
                  name,
                  none.getMetaData().getColumnTypeName(i),
                  none.getMetaData().getPrecision(i)));
        }
      }
      Bodies.require(
          !types.isEmpty()
              && types.keySet().stream().map(Catalog::lookupName).distinct().count()
                  == types.size(),
          "The source has no columns, or two whose names differ only in case. Link a view that"
              + " renames them.");
      fields.addAll(types.values());

      // TRUNCATE and other rewrites hide a table's rows from every older snapshot, so a read counts
      // only if it held all its locks before it began. The query above took those of views and
      // partitions; a function takes its own as it runs, and they stay for the next read.
      long before;
      long after = lockedTables(statement);
      do {
        before = after;
        copyRows(connection, table, limit);
        after = lockedTables(statement);
      } while (after > before);
    }
  }

  private static long lockedTables(Statement statement) throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            "SELECT count(*) FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_class c ON c.oid ="
                + " l.relation WHERE l.pid = pg_backend_pid() AND c.relkind NOT IN ('i', 'I')")) {
      row.next();
      return row.getLong(1);
    }
  }

  private void copyRows(Connection connection, String table, long limit)
      throws SQLException, IOException {
    String select =
        fields.stream()
            .map(Field::expression)
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + table));
    HashingInputStream rows =
        new HashingInputStream(
            Hashing.sha256(),
            ByteStreams.limit(
                new PGCopyInputStream(
                    connection.unwrap(PGConnection.class),
                    "COPY (" + select + ") TO STDOUT (FORMAT csv, NULL '\\N', FORCE_QUOTE *)"),
                limit + 1));
    if (Files.copy(rows, csv, StandardCopyOption.REPLACE_EXISTING) > limit) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The source is over the limit of "
              + limit
              + " bytes as CSV ("
              + Setting.FILE_MB.variable()
              + "). Link a view with fewer rows or columns.");
    }
    sha256 = Ids.sha256(fields + " " + rows.hash());
  }

  /** PostgreSQL itself parses the name and quotes it, so it cannot become SQL. */
  private static String resolve(Connection connection, String relation) throws SQLException {
    try (PreparedStatement lookup =
        connection.prepareStatement("SELECT CAST(CAST(CAST(? AS text) AS regclass) AS text)")) {
      lookup.setString(1, relation);
      try (ResultSet row = lookup.executeQuery()) {
        row.next();
        return row.getString(1);
      }
    }
  }

  private static Field field(String name, String type, int length) {
    String column = SqlWriter.name(name);
    String text = column + "::text";
    Integer size = length > 0 && length <= DataType.MAX_SIZE ? length : null;
    return switch (type) {
      case "int2", "smallserial" -> new Field(name, column, DataType.SMALLINT, null);
      case "int4", "serial" -> new Field(name, column, DataType.INTEGER, null);
      case "int8", "bigserial" -> new Field(name, column, DataType.BIGINT, null);
      case "bool" -> new Field(name, text, DataType.BOOLEAN, null);
      case "date" -> new Field(name, column, DataType.DATE, TIME);
      case "timestamp" -> new Field(name, column, DataType.TIMESTAMP, TIME);
      case "timestamptz" -> new Field(name, column, DataType.TIMESTAMPTZ, TIME + "[+]00");
      case "float8" -> new Field(name, column, DataType.DOUBLE, FLOAT);
      case "float4" -> new Field(name, column + "::float8", DataType.REAL, FLOAT);
      case "numeric" ->
          new Field(name, column, DataType.decimal(DataType.MAX_PRECISION, 0), NUMBER);
      case "varchar" -> new Field(name, text, DataType.TEXT.sized(size), null);
      case "bpchar" ->
          new Field(name, text, size == null ? DataType.TEXT : DataType.CHAR.sized(size), null);
      case "time", "interval", "uuid", "bytea", "jsonb" ->
          new Field(name, text, new TypeName(type, List.of()).resolve(), null);
      default -> new Field(name, text, DataType.TEXT, null);
    };
  }

  private static TacitException failure(Exception e) {
    Optional<SQLException> refusal =
        Throwables.getCausalChain(e).stream()
            .filter(SQLException.class::isInstance)
            .map(SQLException.class::cast)
            .findFirst();
    return refusal
        .map(
            cause ->
                new TacitException(
                    ErrorCode.SOURCE_FAILED,
                    "Cannot read the source: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("")
                        + " (SQLSTATE "
                        + cause.getSQLState()
                        + "). Check the relation's name, and that the database is up and lets the"
                        + " service's user read it.",
                    e))
        .orElseGet(() -> Outages.of(e));
  }

  @Override
  public void close() {
    csv.toFile().delete();
    parquet.toFile().delete();
  }
}
