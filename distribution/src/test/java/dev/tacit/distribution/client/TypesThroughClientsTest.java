package dev.tacit.distribution.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instants, doubles and the declared types through the real service, and each way in. */
class TypesThroughClientsTest {
  /** Half past one in New York, for the first of two times that night. */
  private static final Instant REPEATED = Instant.parse("2024-11-03T05:30:00Z");

  private static final UUID ID = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");

  private static final Calendar NEW_YORK =
      Calendar.getInstance(TimeZone.getTimeZone("America/New_York"), Locale.ROOT);

  @TempDir static Path directory;
  private static LiveGateway team;

  @BeforeAll
  static void start() throws IOException, SQLException {
    team = new LiveGateway(directory);
    try (PlainDatabase plain = new PlainDatabase()) {
      String rows =
          """
          SELECT z::TIMESTAMPTZ z, few::DOUBLE few, many::DOUBLE many, wide::DOUBLE wide FROM (VALUES
            ('2024-11-03 05:30Z', '2.5', '0.30000000000000004', '1e300'),
            ('2024-11-03 03:00Z', '0.1', '-1.2345678901234566e-7', '5e-324')) v(z, few, many, wide)
          """;
      team.live.client.loadPublic("readings", Answers.table(plain, directory, "readings", rows));
      String parts =
          """
          SELECT 7::SMALLINT s, 8::INTEGER i, 0.1::FLOAT r, 'ab' c, TIME '01:02:03' h,
            INTERVAL '1 month 2 days 3 seconds' v, '%s'::UUID u, '\\xFF'::BLOB b, '{"a":1e1}' j
          """
              .formatted(ID);
      Path file = Answers.table(plain, directory, "parts", parts);
      team.live.client.loadPublic(
          "parts", file, LoadOptions.DEFAULT.type("c", "CHAR(3)").type("j", "JSONB"));
      team.live.client.loadPublic("parts", file, LoadOptions.DEFAULT.mode(LoadMode.APPEND));
    }
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  @Test
  void aParquetFileKeepsItsInstantsAndDoublesOfAnySize() throws IOException {
    TacitClient tacit = team.live.client.withTimeZone(ZoneId.of("America/New_York"));
    assertThat(Answers.rows(tacit.query("SELECT * FROM readings WHERE wide > 0 ORDER BY z")))
        .containsExactly(
            List.of(
                OffsetDateTime.parse("2024-11-02T23:00-04:00"),
                0.1,
                -1.2345678901234566e-7,
                Double.MIN_VALUE),
            List.of(OffsetDateTime.parse("2024-11-03T01:30-04:00"), 2.5, 0.1 + 0.2, 1e300));
    String days =
        "SELECT z::date::text, SUM(few * many) FROM readings WHERE many = 0.30000000000000004 GROUP"
            + " BY 1";
    assertThat(Answers.rows(tacit.query(days)))
        .containsExactly(List.of("2024-11-03", 2.5 * (0.1 + 0.2)));
    String count = "SELECT COUNT(*) FROM readings WHERE z::date = '2024-11-03'";
    assertThat(tacit.query(count).rows().get(0).get(0)).isEqualTo(1L);
    assertThat(team.live.client.query(count).rows().get(0).get(0)).isEqualTo(2L);

    Path first = team.live.file("z,f\n2024-01-01T00:00Z,1.5\n");
    tacit.loadPublic("grown", first, LoadOptions.DEFAULT.type("f", "DOUBLE"));
    Path second = team.live.file("z,f\n2024-01-01 00:00,1e-60\n");
    tacit.loadPublic("grown", second, LoadOptions.DEFAULT.mode(LoadMode.APPEND));
    assertThat(Answers.rows(tacit.query("SELECT z::text, f FROM grown ORDER BY z")))
        .containsExactly(
            List.of("2023-12-31 19:00:00-05", 1.5), List.of("2024-01-01 00:00:00-05", 1e-60));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"prepareThreshold=0", "prepareThreshold=-1", "preferQueryMode=simple", "tacit"})
  void aDriverBindsAndReadsInstantsAndDoubles(String mode) throws SQLException {
    try (Connection connection =
            mode.equals("tacit") ? ownDriver("") : team.connect("reader", team.reader, mode);
        Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'asia/tokyo'");
      assertThat(LiveGateway.rows(statement.executeQuery("SHOW TIME ZONE")))
          .containsExactly(List.of("Asia/Tokyo"));
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT z, few, z::text FROM readings WHERE z = ? AND few = ?");
      query.setTimestamp(1, Timestamp.from(REPEATED), NEW_YORK);
      query.setDouble(2, 2.5);
      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(row.getTimestamp(1).toInstant()).isEqualTo(REPEATED);
      assertThat(row.getObject(1, OffsetDateTime.class).toInstant()).isEqualTo(REPEATED);
      assertThat(row.getObject(2)).isEqualTo(2.5);
      assertThat(row.getString(3)).isEqualTo("2024-11-03 14:30:00+09");
      assertThat(row.getMetaData().getColumnTypeName(1)).isEqualToIgnoringCase("timestamptz");
      ResultSet column = connection.getMetaData().getColumns(null, null, "readings", "few");
      assertThat(column.next()).isTrue();
      assertThat(column.getInt("DATA_TYPE")).isEqualTo(java.sql.Types.DOUBLE);
    }
  }

  @Test
  void aSessionStartsInTheZoneThatItsDriverSendsAndKeepsItToItself() throws SQLException {
    String insert = "INSERT INTO visits VALUES (?, ?, '2024-11-03 01:30', 2.5::float8)";
    try (Connection paris = ownDriver("&timeZone=Europe/Paris");
        Connection other = ownDriver("&timeZone=Europe/Paris");
        Connection york =
            team.connect("analyst", team.writer, "options=-c%20TimeZone=America/New_York")) {
      york.createStatement()
          .execute(
              "CREATE TABLE visits (t TIMESTAMP ROLES (), z TIMESTAMPTZ ROLES (), written"
                  + " TIMESTAMPTZ ROLES (), n BIGINT ROLES ())");
      for (Connection connection : List.of(york, paris)) {
        PreparedStatement write = connection.prepareStatement(insert);
        write.setTimestamp(1, Timestamp.from(REPEATED), NEW_YORK);
        write.setTimestamp(2, Timestamp.from(REPEATED), NEW_YORK);
        write.execute();
      }
      other.createStatement().execute("SET timezone TO -3");
      assertThat(LiveGateway.rows(paris.createStatement().executeQuery("SELECT * FROM visits")))
          .containsExactlyInAnyOrder(
              List.of(
                  "2024-11-03 01:30:00", "2024-11-03 06:30:00+01", "2024-11-03 07:30:00+01", "2"),
              List.of(
                  "2024-11-03 01:30:00", "2024-11-03 06:30:00+01", "2024-11-03 01:30:00+01", "2"));
      assertThatThrownBy(
              () ->
                  york.createStatement()
                      .execute("CREATE MATERIALIZED VIEW days AS SELECT z::date AS d FROM visits"))
          .hasMessageContaining("AT TIME ZONE");
    }
  }

  @Test
  void theGatewayReadsEveryFormOfSetAndUndoesOneThatIsRolledBack() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "options=-c%20TimeZone=UTC");
        Statement statement = connection.createStatement()) {
      for (String line :
          List.of(
              "SET TIME ZONE -3.5 => 2023-12-31 20:30:00-03:30",
              "SET TIME ZONE INTERVAL '+05:30' HOUR TO MINUTE => 2024-01-01 05:30:00+05:30",
              "SET timezone = 'GMT-02:00' => 2024-01-01 02:00:00+02",
              "BEGIN; SET TIME ZONE 'Asia/Tokyo'; ROLLBACK => 2024-01-01 02:00:00+02",
              "SET TIME ZONE LOCAL => 2024-01-01 00:00:00+00")) {
        String[] parts = line.split(" => ", 2);
        statement.execute(parts[0]);
        assertThat(
                LiveGateway.rows(statement.executeQuery("SELECT timestamptz '2024-01-01 00:00Z'")))
            .as(line)
            .containsExactly(List.of(parts[1]));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", "prepareThreshold=-1", "tacit"})
  void aDriverBindsAndReadsTheDeclaredTypes(String mode) throws SQLException {
    try (Connection connection =
        mode.equals("tacit") ? ownDriver("") : team.connect("reader", team.reader, mode)) {
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT * FROM parts WHERE u = ? AND b = ? AND h = ? LIMIT 1");
      query.setObject(1, ID);
      query.setBytes(2, new byte[] {-1});
      query.setObject(3, LocalTime.of(1, 2, 3));
      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(
              List.of(
                  row.getObject("s"),
                  row.getObject("i"),
                  row.getObject("r"),
                  row.getObject("c"),
                  row.getObject("u")))
          .containsExactly(7, 8, 0.1f, "ab ", ID);
      assertThat(row.getObject("h", LocalTime.class)).isEqualTo("01:02:03");
      assertThat(row.getString("v")).isEqualTo("1 mon 2 days 00:00:03");
      assertThat(row.getBytes("b")).containsExactly(-1);
      assertThat(row.getString("j")).isEqualTo("{\"a\": 10}");
      assertThat(row.getMetaData().getColumnType(5)).isEqualTo(java.sql.Types.TIME);
      ResultSet column = connection.getMetaData().getColumns(null, null, "parts", "c");
      assertThat(column.next()).isTrue();
      assertThat(List.of(column.getInt("DATA_TYPE"), column.getInt("COLUMN_SIZE")))
          .containsExactly(java.sql.Types.CHAR, 3);
    }
  }

  @Test
  void theSdkAndRestGiveTheDeclaredTypes() {
    TacitClient tacit = team.live.client;
    tacit.execute("CREATE TABLE spans (v INTERVAL ROLES (), n NUMERIC ROLES ())");
    tacit.execute(
        "INSERT INTO spans VALUES (?, 0.125), (?, 3)", Duration.ofHours(25), Period.of(1, 0, 2));
    assertThat(Answers.rows(tacit.query("SELECT * FROM spans ORDER BY n")))
        .containsExactly(
            List.of(Interval.parse("25:00"), new BigDecimal("0.125")),
            List.of(new Interval(12, 2, 0), new BigDecimal("3")));
    assertThat(
            team.rest(team.writer)
                .send("POST /v1/sql", "{\"sql\": \"SELECT r, h, b FROM parts LIMIT 1\"}")
                .body())
        .contains("\"declared\":\"REAL\"", "[[0.1,\"01:02:03\",\"\\\\xff\"]]");
  }

  @Test
  void aRequestNamesItsZone() {
    Rest rest = team.rest(team.writer);
    String body =
        "{\"sql\": \"SELECT timestamptz '2024-07-01 12:00', 0.5::float8\", \"timeZone\":"
            + " \"Europe/Paris\"}";
    assertThat(rest.send("POST /v1/sql", body).body())
        .contains("[[\"2024-07-01T12:00:00+02:00\",0.5]]");
    assertThat(rest.send("POST /v1/sql", "{\"sql\": \"SET TIME ZONE 'Asia/Tokyo'\"}").body())
        .contains("timeZone");
  }

  private static Connection ownDriver(String options) throws SQLException {
    return DriverManager.getConnection(
        Application.jdbcUrl(team.live, team.live.service.uri()) + options, "", team.live.token);
  }
}
