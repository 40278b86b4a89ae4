package dev.tacit.distribution;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.LoadOptions;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** TPC-H's data, and its queries 1, 4 and 6 with constants drawn as its specification says. */
public final class Tpch {
  /** The tables that the queries read. */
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
        // Fields end in a bar. Only the last, the comment, can hold a comma, and none holds a
        // quote.
        String line = row.toLine();
        int comment = line.lastIndexOf('|', line.length() - 2) + 1;
        out.write(
            line.substring(0, comment).replace('|', ',')
                + '"'
                + line.substring(comment, line.length() - 1)
                + "\"\n");
      }
    }
    return file;
  }

  /** Has DuckDB read a generated file by itself, with the decimals of the TPC-H specification. */
  public static void load(String table, Path file, PlainDatabase plain) throws SQLException {
    List<String> decimals =
        table.equals("lineitem")
            ? List.of("l_quantity", "l_extendedprice", "l_discount", "l_tax")
            : List.of("o_totalprice");
    String types =
        decimals.stream()
            .map(column -> column + ": 'DECIMAL(15,2)'")
            .collect(Collectors.joining(", "));
    plain.execute(
        "CREATE TABLE "
            + table
            + " AS FROM read_csv("
            + SqlWriter.quote(file.toString())
            + ", types = {"
            + types
            + "})");
  }

  /** Q1, Q4 and Q6 by name, with new constants. */
  public static Map<String, String> queries(Random random) {
    LocalDate quarter = LocalDate.of(1993, 1, 1).plusMonths(random.nextInt(58));
    LocalDate year = LocalDate.of(1993 + random.nextInt(5), 1, 1);
    return new TreeMap<>(
        Map.of(
            "Q1",
            q1(60 + random.nextInt(61)),
            "Q4",
            q4(quarter),
            "Q6",
            q6(year, BigDecimal.valueOf(2 + random.nextInt(8), 2), 24 + random.nextInt(2))));
  }

  private static String q1(int days) {
    return """
    SELECT l_returnflag, l_linestatus, SUM(l_quantity) AS sum_qty,
           SUM(l_extendedprice) AS sum_base_price,
           SUM(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
           SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
           AVG(l_quantity) AS avg_qty, AVG(l_extendedprice) AS avg_price,
           AVG(l_discount) AS avg_disc, COUNT(*) AS count_order
    FROM lineitem
    WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '%d' DAY
    GROUP BY l_returnflag, l_linestatus
    ORDER BY l_returnflag, l_linestatus\
    """
        .formatted(days);
  }

  private static String q4(LocalDate quarter) {
    return """
    SELECT o_orderpriority, COUNT(*) AS order_count
    FROM orders
    WHERE o_orderdate >= DATE '%1$s' AND o_orderdate < DATE '%1$s' + INTERVAL '3' MONTH
      AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
    GROUP BY o_orderpriority
    ORDER BY o_orderpriority\
    """
        .formatted(quarter);
  }

  private static String q6(LocalDate year, BigDecimal discount, int quantity) {
    return """
    SELECT SUM(l_extendedprice * l_discount) AS revenue
    FROM lineitem
    WHERE l_shipdate >= DATE '%1$s' AND l_shipdate < DATE '%1$s' + INTERVAL '1' YEAR
      AND l_discount BETWEEN %2$s - 0.01 AND %2$s + 0.01 AND l_quantity < %3$d\
    """
        .formatted(year, discount, quantity);
  }
}
