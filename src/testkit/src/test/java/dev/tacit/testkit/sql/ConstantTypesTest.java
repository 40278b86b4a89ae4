package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.ConstantForms;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.Servers;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/**
 * A constant's value and type, and whether it is NULL, decide the answer as in PostgreSQL, and
 * change no request.
 */
class ConstantTypesTest {
  private static final int TWINS = 2 * Integer.getInteger("tacit.rounds", 1);

  @TempDir static Path directory;
  private static Servers servers;
  private static Connection postgres;
  private static final InterpretedStore PUBLIC = new InterpretedStore();
  private static final InterpretedStore ENCRYPTED = new InterpretedStore();

  @BeforeAll
  static void load() throws Exception {
    servers = Servers.postgresOnly(directory);
    postgres = DriverManager.getConnection(servers.url("postgres"), Servers.USER, Servers.PASSWORD);

    PUBLIC.publicSide = new InterpretedService(directory);
    // So that a query which groups by a wide column runs too.
    ENCRYPTED.maxRows = 30;
    PUBLIC.maxRows = 30;
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (String name : List.of("t", "u")) {
      String csv = ConstantForms.table(name.equals("t") ? 15 : 7, random);
      Path file = Files.writeString(directory.resolve(name + ".csv"), csv);
      PUBLIC.publicSide.load(name, file, FileOptions.DEFAULT);
      ENCRYPTED.load(name, file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
      servers.sql("postgres", "CREATE TABLE " + name + " (" + ConstantForms.COLUMNS + ")");
      postgres
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + name + " FROM STDIN CSV HEADER", new StringReader(csv));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    if (servers != null) {
      PUBLIC.publicSide.close();
      postgres.close();
      servers.close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void onPublicTables(String form) {
    checkTwins(form, PUBLIC);
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void onEncryptedTables(String form) {
    checkTwins(form, ENCRYPTED);
  }

  private static void checkTwins(String form, InterpretedStore store) {
    for (String zone : form.contains("{w}") ? List.of("UTC", "America/New_York") : List.of("UTC")) {
      Random random = new Random(Long.getLong("tacit.seed", 1) * 31 + form.hashCode());
      Map<List<String>, String> twins = new HashMap<>();
      int answered = 0;
      for (int draws = 0; answered < TWINS && draws < 10 * TWINS; draws++) {
        answered += answers(ConstantForms.drawn(form, random), zone, store, twins) ? 1 : 0;
      }
      assertThat(answered).isEqualTo(TWINS);
      // A double or an instant may be refused, where its answer would take other requests.
      for (int i = 0; i < TWINS / 2; i++) {
        String instants = form.replace("{w}", "TIMESTAMPTZ '2024-03-10 12:00:00+02'");
        answers(ConstantForms.drawn(instants, random, true), zone, store, twins);
      }
      assertThat(twins.values()).as("%s in %s", twins.keySet(), zone).hasSize(1);
    }
  }

  /** Files the statement under its requests, unless it is refused before the first. */
  private static boolean answers(
      String sql, String zone, InterpretedStore store, Map<List<String>, String> twins) {
    List<List<Object>> expected = inPostgres(sql, zone);
    if (expected == null) {
      return false;
    }
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    try {
      QueryResult answer = SessionZone.within(ZoneId.of(zone), () -> store.query(sql));
      assertThat(PlainDatabase.matches(expected, answer))
          .as("%s%n%s%n%s", sql, expected, Answers.rows(answer))
          .isTrue();
      twins.putIfAbsent(requests, sql);
      return true;
    } catch (TacitException e) {
      // A NULL or a text in quotes has no type where nothing beside it gives it one.
      if (!e.getMessage().contains("would show the constant's type")) {
        assertThat(e.code()).as(sql + "\n" + e).isEqualTo(ErrorCode.INVALID_QUERY);
      }

      assertThat(requests).as(sql).isEmpty();
      return false;
    }
  }

  /** Null if PostgreSQL refuses it. A number of many digits is a quotient, and becomes a double. */
  private static List<List<Object>> inPostgres(String sql, String zone) {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = postgres.createStatement()) {
      statement.execute("SET TIME ZONE '" + zone + "'");
      ResultSet result = statement.executeQuery(sql);
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(comparable(result.getObject(i)));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      return null;
    }
  }

  private static Object comparable(Object value) {
    if (value instanceof BigDecimal number && number.stripTrailingZeros().precision() >= 14) {
      return number.doubleValue();
    }
    return value instanceof Timestamp time
        ? time.toLocalDateTime()
        : value instanceof Date day ? day.toLocalDate() : value;
  }
}
