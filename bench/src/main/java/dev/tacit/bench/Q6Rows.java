package dev.tacit.bench;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.table.Role;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Q6's four columns of the first line items, as many as one of NSHEDB's ciphertexts holds. */
final class Q6Rows {
  static final int COUNT = Ring.WORDS.slots();
  static final String TABLE = "lineitem";
  static final List<String> COMPARED = List.of("l_shipdate", "l_discount", "l_quantity");
  static final LoadOptions ROLES =
      LoadOptions.DEFAULT
          .role(Role.FILTER, COMPARED)
          .role(Role.SUM, List.of("l_discount", "l_extendedprice"));

  private Q6Rows() {}

  /** Puts them in DuckDB, and in the file that it returns. */
  static Path write(Path directory, PlainDatabase plain) throws IOException, SQLException {
    Tpch.load(TABLE, Tpch.generate(TABLE, 0.01, directory), plain);
    plain.execute(
        "CREATE OR REPLACE TABLE lineitem AS SELECT "
            + String.join(", ", COMPARED)
            + ", l_extendedprice FROM lineitem LIMIT "
            + COUNT);
    Path file = directory.resolve("rows.parquet");
    plain.execute("COPY lineitem TO " + SqlWriter.quote(file.toString()));
    return file;
  }
}
