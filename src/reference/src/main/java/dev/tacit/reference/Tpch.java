package dev.tacit.reference;

import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sql.algebra.SqlWriter;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** TPC-H's data. */
public final class Tpch {
  public static final List<String> ALL_TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  /** The tables that Q1, Q4 and Q6 read. */
  public static final List<String> TABLES = List.of("lineitem", "orders");

  /** The columns of lineitem that Q1 and Q6 read, with only the roles that they need. */
  public static final LoadOptions ENCRYPTED_LINEITEM =
      LoadOptions.DEFAULT
          .columns(
              List.of(
                  "l_quantity",
                  "l_extendedprice",
                  "l_discount",
                  "l_tax",
                  "l_returnflag",
                  "l_linestatus",
                  "l_shipdate"))
          .role(
              Role.FILTER,
              List.of("l_quantity", "l_discount", "l_returnflag", "l_linestatus", "l_shipdate"))
          .role(Role.SUM, List.of("l_quantity", "l_extendedprice", "l_discount", "l_tax"));

  private Tpch() {}

  /** Writes a table as CSV with a header, and returns the file. */
  public static Path generate(String table, double scaleFactor, Path directory) throws IOException {
    TpchTable<?> source = TpchTable.getTable(table);
    Path file = directory.resolve(table + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          source.getColumns().stream()
              .map(TpchColumn::getColumnName)
              .collect(Collectors.joining(",", "", "\n")));
      for (TpchEntity row : source.createGenerator(scaleFactor, 1, 1)) {
        // Fields end in a bar. Addresses and comments can hold a comma, and none holds a quote.
        out.write(
            Arrays.stream(row.toLine().split("\\|", 0))
                .map(field -> field.contains(",") ? '"' + field + '"' : field)
                .collect(Collectors.joining(",", "", "\n")));
      }
    }
    return file;
  }

  /** Has DuckDB read a generated file by itself, with the types of the TPC-H specification. */
  public static void load(String table, Path file, PlainDatabase plain) throws SQLException {
    plain.execute(
        TpchTable.getTable(table).getColumns().stream()
            .map(column -> column.getColumnName() + " " + sqlType(column))
            .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (", ")")));
    plain.execute(
        "COPY "
            + table
            + " FROM "
            + SqlWriter.quote(file.toString())
            + " (HEADER, AUTO_DETECT false)");
  }

  /** Q1, Q4 and Q6 by name, with new constants. They read {@link #TABLES}. */
  public static Map<String, String> queries(Random random) {
    // None of the three depends on the scale factor.
    Map<String, String> queries = TpchQueries.all(random, 1);
    queries.keySet().retainAll(List.of("Q1", "Q4", "Q6"));
    return queries;
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "BIGINT";
      case DOUBLE -> "DECIMAL(15,2)";
      case DATE -> "DATE";
      case VARCHAR -> "VARCHAR";
    };
  }
}
