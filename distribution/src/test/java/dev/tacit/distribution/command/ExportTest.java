package dev.tacit.distribution.command;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.CommandRun;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code tacit export}: what comes out loads as the same table, and only some may take it. */
class ExportTest {
  private static final List<String> TYPES =
      List.of(
          "id=BIGINT",
          "t=VARCHAR",
          "code=VARCHAR",
          "b=BOOLEAN",
          "s=SMALLINT",
          "i=INTEGER",
          "d=DECIMAL(38,3)",
          "cents=DECIMAL(9,2)",
          "r=REAL",
          "f=DOUBLE PRECISION",
          "day=DATE",
          "at=TIMESTAMP",
          "ms=TIMESTAMP(3)",
          "z=TIMESTAMPTZ",
          "h=TIME",
          "v=INTERVAL",
          "u=UUID",
          "y=BYTEA",
          "j=JSONB",
          "c=CHAR(3)",
          "w=VARCHAR(5)");
  private static final String ALL =
      """
      id,t,code,b,s,i,d,cents,r,f,day,at,ms,z,h,v,u,y,j,c,w
      -9223372036854775808,"",007,true,-32768,7,-99999999999999999999999999999999999.999,1.50,0.1,5e-24,0001-01-01,0001-01-01 00:00:00.000001,1969-12-31 23:59:59.999,0001-01-01 00:00:00Z,24:00:00,1 mon 2 days,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,\\x00ff,"{""a"": 1}",ab," a "
      2,,1.10,,,,,,,,,,,,,,,,,,
      3,"say ""hi"", then
      go\r",1e3,false,1,2147483647,0.001,2.00,3.4e28,0.30000000000000004,9999-12-31,9999-12-31 23:59:59.999999,2024-01-01 00:00:00,1969-12-31 23:59:59.999999Z,01:02:03.5,-00:00:01,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12,\\x,null,"",NULL
      4,=1+1 😀,12,true,0,0,0,0,0,-1e30,2024-02-29,2024-02-29 00:00:00,2024-01-01 00:00:00.5,2024-11-03 05:30:00Z,00:00:00,0,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a13,\\x41,[],abc,@a
      """;

  @TempDir static Path directory;
  @TempDir Path folder;
  private static LiveGateway team;
  private static TacitClient client;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    client = team.live.client;
    for (String kind : List.of("public", "encrypted")) {
      load(kind, "all_" + kind, team.live.file(ALL), TYPES);
    }
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  private static CommandRun tacit(int status, String... args) {
    return as(team.live.token, status, args);
  }

  private static CommandRun as(String token, int status, String... args) {
    return CommandRun.of(team.live.variables(team.live.service.uri(), token), status, args);
  }

  private static void load(String kind, String table, Path file, List<String> types) {
    LoadOptions options = LoadOptions.DEFAULT.mode(LoadMode.REPLACE);
    for (String type : types) {
      options = options.with("type", type);
    }
    if (kind.equals("public")) {
      client.loadPublic(table, file, options);
    } else {
      client.loadEncrypted(table, file, options.noPlanes());
    }
  }

  private static List<Column> columns(String table) {
    return client.tables().stream()
        .filter(listed -> listed.name().equals(table))
        .findFirst()
        .orElseThrow()
        .columns();
  }

  private static String csv(String table) {
    return tacit(0, "export", table, "-").out();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  @ParameterizedTest
  @CsvSource({"public,csv", "public,parquet", "encrypted,csv", "encrypted,parquet"})
  void everyTypeComesBack(String kind, String format) throws IOException {
    Path file = folder.resolve("all." + format);
    assertThat(tacit(0, "export", "ALL_" + kind, file.toString()).out())
        .startsWith("Exported 4 rows");
    assertThat(files()).containsExactly(file);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    load(kind, "again_" + kind, file, format.equals("csv") ? TYPES : List.of());
    assertThat(columns("again_" + kind)).isEqualTo(columns("all_" + kind));
    assertThat(csv("again_" + kind)).isEqualTo(csv("all_" + kind));
    if (kind.equals("encrypted") && format.equals("parquet")) {
      // A query owes nothing to the export, so it shows a fault that both exports share.
      assertThat(tacit(0, "sql", "--format", "csv", "SELECT * FROM again_encrypted").out())
          .isEqualTo(tacit(0, "sql", "--format", "csv", "SELECT * FROM all_encrypted").out());
    }
  }

  @Test
  void bothKindsGiveTheSameText() {
    assertThat(csv("all_public"))
        .isEqualTo(csv("all_encrypted"))
        .contains(
            ",\"\",007,true,",
            ",1.50,0.1,5e-24,",
            "\n2,,1.10,,",
            "\"say \"\"hi\"\", then\ngo\r\"",
            "=1+1 😀");
  }

  @Test
  void aTableOfManyChunksAndFilesComesInOrderWithoutItsDeletedRows() throws IOException {
    String rows =
        IntStream.range(0, 20_000)
            .mapToObj(n -> n + "\n")
            .collect(Collectors.joining("", "n\n", ""));
    Path file = folder.resolve("many.parquet");
    load("encrypted", "many", team.live.file(rows + "-1\n"), List.of());
    client.execute("DELETE FROM many WHERE n < 0");
    assertThat(client.withMaxRead(0).withMaxRows(1).export("many", file)).isEqualTo(20_000);
    load("public", "copy", file, List.of());
    assertThat(csv("copy")).isEqualTo(rows);

    team.live.load("grown", "a,b\n1,x\n");
    client.loadPublic(
        "grown", team.live.file("b,a\n,2.25\n"), LoadOptions.DEFAULT.mode(LoadMode.APPEND));
    assertThat(csv("grown")).isEqualTo("a,b\n1.00,x\n2.25,\n");
  }

  @Test
  void aNumericAnEmptyTableAndAViewComeBack() {
    Path file = folder.resolve("t.parquet");
    client.execute("CREATE TABLE free (k BOOLEAN, n NUMERIC) WITH (depth = 3)");
    assertThat(client.export("free", file)).isZero();
    load("encrypted", "free_again", file, List.of());
    assertThat(csv("free_again")).isEqualTo("k,n\n");
    client.execute("INSERT INTO free VALUES (true, 1.5), (true, -0.00001), (false, NULL)");
    client.exportReplacing("free", file);
    load("encrypted", "free_again", file, List.of());
    assertThat(columns("free_again").get(1)).isEqualTo(columns("free").get(1));
    assertThat(csv("free_again")).isEqualTo("k,n\ntrue,1.5\ntrue,-0.00001\nfalse,\n");
    load("public", "free_public", file, List.of());
    assertThat(csv("free_public")).contains("true,1.50000\n");

    client.execute(
        "CREATE MATERIALIZED VIEW counts AS SELECT k, COUNT(*) AS c FROM free GROUP BY k");
    assertThat(csv("counts").lines()).containsExactlyInAnyOrder("k,c", "true,2", "false,1");
  }

  @Test
  void aFileIsWrittenWholeOrLeftAsItWas() throws Exception {
    Path file = Files.writeString(folder.resolve("kept.csv"), "mine");
    assertThat(tacit(1, "export", "sales", file.toString()).err()).contains("--replace");
    assertThat(tacit(1, "export", "--replace", "none", file.toString()).err())
        .contains("UNKNOWN_TABLE");
    assertThat(tacit(1, "export", "sales", folder + "/sales.xlsx").err())
        .contains(".csv or .parquet");
    assertThat(tacit(1, "export", "sales", folder + "/no/sales.csv").err())
        .contains("folder exists");
    try (WireRecorder wire = new WireRecorder(team.live.service.uri());
        TacitClient closing = team.live.connect(wire.uri())) {
      wire.before =
          path -> {
            if (path.contains("/columns/3/pages")) {
              closing.close();
            }
          };
      assertThatThrownBy(() -> closing.export("all_encrypted", folder.resolve("cut.parquet")))
          .hasMessageContaining("whole or not at all");
    }
    eventually("the partial file goes", () -> files().equals(List.of(file)));
    assertThat(file).hasContent("mine");
    tacit(0, "export", "--replace", "sales", file.toString());
    assertThat(file).hasContent(LiveGateway.SALES);
  }

  @Test
  void aPublicTableIsForItsOwnWritersAndIsAudited() throws IOException {
    team.live.load("guarded", "n\n1\n");
    client.setPolicy("guarded", new Policy(true, List.of("n")));
    String stranger = team.live.token("other", AccessRole.ADMIN);
    team.live.admin(team.live.token).grant("sales", "other", new Grant.Terms(true, null));
    assertThat(as(stranger, 1, "export", "default.sales", "-").err())
        .contains("FORBIDDEN", "A grant");
    CommandRun analyst =
        as(team.live.token("default", AccessRole.ANALYST), 1, "export", "guarded", "-");
    assertThat(analyst.err()).contains("role writer");
    assertThat(analyst.out()).isEmpty();
    assertThat(tacit(0, "admin", "audit").out()).doesNotContainPattern("export.*guarded");
    assertThat(as(team.live.token("default", AccessRole.WRITER), 0, "export", "guarded", "-").out())
        .isEqualTo("n\n1\n");
    assertThat(tacit(0, "admin", "audit").out()).containsPattern("WRITER.*export.*guarded");
    Rest.assertProblem(
        team.live.rest(team.live.token).send("GET /v1/tables/guarded/export?version=1"),
        409,
        ErrorCode.STALE_PLAN);
  }

  @Test
  void theGatewayGivesCsvToWriters() {
    assertThat(team.rest(team.writer).send("GET /v1/tables/sales/export").body())
        .isEqualTo(LiveGateway.SALES);
    assertThat(team.settings.auditLog()).content().containsPattern("EXPORT.*sales.*OK");
    assertThat(team.rest(team.reader).send("GET /v1/tables/sales/export").statusCode())
        .isEqualTo(403);
    assertThat(team.rest(team.writer).send("GET /v1/tables/none/export").body())
        .contains("UNKNOWN_TABLE");
  }
}
