package dev.tacit.testkit.sql;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.testkit.ConstantForms;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.Servers;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.postgresql.PGConnection;

/** The tables t and u of {@link ConstantForms}: in each kind of store, and in PostgreSQL. */
final class ConstantTables implements AutoCloseable {
  final InterpretedStore open = new InterpretedStore();
  final InterpretedStore encrypted = new InterpretedStore();
  final InterpretedStore lean = new InterpretedStore();
  private final Servers servers;
  private final Connection postgres;

  ConstantTables(Path directory) throws Exception {
    servers = Servers.postgresOnly(directory);
    postgres = DriverManager.getConnection(servers.url("postgres"), Servers.USER, Servers.PASSWORD);

    open.publicSide = new InterpretedService(directory);
    // So that a query which groups by a wide column runs too.
    encrypted.paths = PathOptions.DEFAULT;
    encrypted.maxRows = 30;
    lean.lean = true;
    lean.paths = PathOptions.DEFAULT;
    lean.maxRows = 30;
    open.maxRows = 30;
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (String name : List.of("t", "u")) {
      String csv = ConstantForms.table(name.equals("t") ? 15 : 7, random);
      Path file = Files.writeString(directory.resolve(name + ".csv"), csv);
      open.publicSide.load(name, file, FileOptions.DEFAULT);
      encrypted.load(name, file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
      lean.load(name, file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
      servers.sql("postgres", "CREATE TABLE " + name + " (" + ConstantForms.COLUMNS + ")");
      postgres
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + name + " FROM STDIN CSV HEADER", new StringReader(csv));
    }
  }

  List<List<Object>> inPostgres(String sql, String zone) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = postgres.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute("SET TIME ZONE '" + zone + "'");
      ResultSet result = statement.executeQuery(sql);
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(comparable(result.getObject(i)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The last digits of a quotient may differ. */
  private static Object comparable(Object value) {
    if (value instanceof BigDecimal number && number.stripTrailingZeros().precision() >= 14) {
      return number.doubleValue();
    }
    return value instanceof Timestamp time
        ? time.toLocalDateTime()
        : value instanceof java.sql.Date day ? day.toLocalDate() : value;
  }

  @Override
  public void close() throws Exception {
    open.publicSide.close();
    postgres.close();
    servers.close();
  }
}
