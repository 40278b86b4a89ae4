package dev.tacit.distribution.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tables}, {@code describe}, {@code drop}, {@code prepare} and {@code doctor}. */
class TableCommandsTest {
  @TempDir static Path directory;
  private static LiveService live;

  private final Map<String, String> variables =
      new HashMap<>(live.variables(live.service.uri(), live.token));

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    live.load("sales", "city,amount\nOslo,12.75\nLima,\n");
    live.client.execute("CREATE TABLE pay (paid BOOLEAN NOT NULL) WITH (depth = 3)");
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  /** Standard output, and then standard error. */
  private String tacit(int status, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            Reader.nullReader(), new PrintWriter(out), new PrintWriter(err), variables, false);
    assertThat(Main.run(terminal, args)).as("%s%s", out, err).isEqualTo(status);
    assertThat(out + " " + err).doesNotContain(live.token);
    return out.toString() + err;
  }

  @Test
  void tablesAreListedAndDescribed() {
    assertThat(tacit(0, "tables", "--format", "csv"))
        .isEqualTo("table,kind,rows,columns\npay,encrypted,0,1\nsales,public,2,2\n");
    assertThat(tacit(0, "describe", "SALES", "--format", "json"))
        .startsWith(
            "{\"columns\":[\"column\",\"type\",\"nullable\"],\"rows\":[[\"city\",\"VARCHAR\",false],[\"amount\",\"DECIMAL(4,2)\",true]]}\n")
        .contains("sales: public, 2 rows", "Queries: rows and aggregates");
    assertThat(tacit(0, "describe", "pay")).contains("paid   | BOOLEAN | false", "depth 3 on n14");
    assertThat(tacit(1, "describe", "no\033[2J")).contains("UNKNOWN_TABLE", "no\\u001B[2J");
  }

  @Test
  void aTableIsDroppedOnceAndOnlyByWhoMay() throws IOException {
    live.load("old", "x\n1\n");
    variables.put("TACIT_TOKEN", live.token("default", AccessRole.ANALYST));
    assertThat(tacit(1, "drop", "--if-exists", "old")).contains("FORBIDDEN");
    variables.put("TACIT_TOKEN", live.token);
    assertThat(tacit(0, "drop", "OLD")).isEqualTo("Dropped old\n");
    assertThat(tacit(1, "drop", "old")).contains("UNKNOWN_TABLE");
    assertThat(tacit(0, "drop", "--if-exists", "old")).contains("nothing was dropped");
    assertThat(live.client.tables()).hasSize(2);
  }

  @Test
  void aPreparedQueryUploadsNoKeyWhenItRuns() throws IOException {
    String sql = "SELECT SUM(amount) FROM sales WHERE city = ";
    try (WireRecorder wire = new WireRecorder(live.service.uri())) {
      variables.put("TACIT_URL", wire.uri().toString());
      variables.put("TACIT_HOME", directory.resolve("prepared").toString());
      assertThat(tacit(0, "prepare", sql + "'any'")).startsWith("Prepared 1 step");
      assertThat(wire.drain())
          .anyMatch(exchange -> exchange.line().startsWith("PUT /v1/keys"))
          .noneMatch(exchange -> exchange.line().contains("/queries"));
      assertThat(tacit(0, "sql", sql + "'Oslo'")).contains("12.75");
      assertThat(wire.drain()).noneMatch(exchange -> exchange.line().startsWith("PUT"));
    }
  }

  @Test
  void theDoctorNamesEachFaultWithItsRemedy() throws IOException {
    assertThat(tacit(0, "doctor"))
        .contains("kernels", "lists 2 tables", "opens their keys")
        .doesNotContain("FAIL");

    Path key = live.tableKey();
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(tacit(1, "doctor")).containsPattern("FAIL +keyring .*chmod 600");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));

    Path other = directory.resolve("other");
    variables.put("TACIT_HOME", other.toString());
    assertThat(tacit(1, "doctor")).containsPattern("FAIL +tables .*tacit keys import");
    assertThat(other).doesNotExist();

    Keys.open(other, KeyProtection.passphrase("correct horse")).create(128, 3);
    assertThat(tacit(1, "doctor")).containsPattern("FAIL +keyring .*Set TACIT_PASSPHRASE");

    variables.put("TACIT_HOME", live.file("not a directory").toString());
    variables.put("TACIT_TOKEN", "wrong");
    assertThat(tacit(1, "doctor"))
        .containsPattern("FAIL +keyring")
        .containsPattern("FAIL +service");

    variables.remove("TACIT_URL");
    variables.put("HOME", other.toString());
    assertThat(tacit(1, "doctor")).containsPattern("FAIL +service .*tacit serve");
  }
}
