package dev.tacit.distribution.gateway;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.Console;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.protocol.table.TableInfo;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Loading files in the console. */
class ConsoleLoadTest {
  @TempDir static Path directory;
  @AutoClose private static LiveGateway team;
  @AutoClose private static Console page;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    page = new Console(team.gateway.uri(), directory);
  }

  @BeforeEach
  void open() throws Exception {
    page.signIn(team.writer, "sales");
    page.part("to-upload").click();
  }

  @AfterEach
  void thePageThrewNothing() {
    assertThat(page.faults()).isEmpty();
  }

  private static Path choose(String name, String content) throws IOException {
    Path file = Files.writeString(directory.resolve(name), content);
    page.part("file").sendKeys(file.toString());
    return file;
  }

  private static List<String> tables() {
    return team.live.client.tables().stream().map(TableInfo::name).toList();
  }

  @Test
  void aPreviewShowsTypesAndAMessageNamesItsControl() throws Exception {
    choose("Trips.csv", "day,zip,\"a,b\",spare\n01/02/2024,1234,1.50,x\n03/04/2024,5678,2.25,y\n");
    page.await("preview-status", "“Date format” set to %d/%m/%Y");
    assertThat(page.part("preview-status").getText()).doesNotContain("--");
    page.await("columns", "spare");
    page.find("[name=date-format]").sendKeys("%d/%m/%Y", Keys.TAB);
    page.await("preview-status", "2 rows. Encrypted, the table takes");
    assertThat(page.texts("#columns .faint"))
        .containsExactly("DATE", "BIGINT", "DECIMAL(38,2)", "VARCHAR");
    page.find("[aria-label='Include spare']").click();
    page.find("[aria-label='Type of zip']").sendKeys("VARCHAR", Keys.TAB);
    eventually("zip is text", () -> page.texts("#columns .faint").get(1).equals("VARCHAR"));
    assertThat(tables()).doesNotContain("trips");
    page.screenshot("load");
    page.part("load").click();
    page.await("upload-status", "Loaded 2 rows");
    page.await("tables", "trips encrypted, 2 rows");
    assertThat(
            team.live.client.query("SELECT * FROM trips WHERE zip = '5678'").rows().get(0).values())
        .containsExactly(LocalDate.of(2024, 4, 3), "5678", new BigDecimal("2.25"));
  }

  @Test
  void aTableWithoutPlanesIsReadWithinTheLimit() throws Exception {
    choose("bare.csv", "n\n4\n38\n");
    page.find("[name=no-planes] [value=true]").click();
    page.part("load").click();
    page.await("upload-status", "can only look rows up");
    page.part("to-query").click();
    page.part("max-read").sendKeys("0");
    page.run("SELECT SUM(n) FROM bare");
    page.await("error", "“Read limit” set to 1");
    page.part("max-read").clear();
    page.part("verify").click();
    page.part("run").click();
    page.await("status", "Path: read. The answer is verified");
    assertThat(page.texts("#rows td")).containsExactly("42");
    assertThat(page.part("plan").getText()).contains("Step 1 (read)", "of whole columns");
  }

  private static List<String> choices() {
    return Stream.of("kind", "mode", "skip-last")
        .map(name -> page.find("[name=" + name + "]").getDomProperty("value"))
        .toList();
  }

  private static void chooseRashly() {
    page.find("option[value=public]").click();
    page.find("option[value=replace]").click();
    page.script("document.getElementById('reading').open = true");
    page.find("[name=skip-last]").sendKeys("1");
  }

  @Test
  void replacingAsksFirstAndItsChoicesAreNotKeptForTheNextFile() throws Exception {
    team.live.load("first", "n\n7\n8\n9\n");
    chooseRashly();
    page.part("table-name").sendKeys("first");
    choose("other.csv", "n\n1\n2\n");
    page.part("load").click();
    page.await("question", "Replace the table first");
    page.part("decline").click();
    assertThat(team.live.client.query("SELECT n FROM first").rows()).hasSize(3);
    page.part("load").click();
    page.await("question", "Replace");
    page.part("agree").click();
    page.await("upload-status", "Loaded 1 row into the public table first");
    assertThat(choices()).containsExactly("encrypted", "create", "");

    choose("first.csv", "n\n1\n2\n");
    chooseRashly();
    choose("next.csv", "n\n3\n4\n");
    assertThat(choices()).containsExactly("encrypted", "create", "");
  }

  @Test
  void aLoadShowsItsProgressAndIsCancelled() throws Exception {
    choose("halted.csv", "n,word\n1,a\n2,b\n");
    page.await("preview-status", "2 rows");
    try (LiveGateway.Hold hold = team.hold(path -> path.endsWith("/versions"))) {
      page.part("load").click();
      hold.awaitRound();
      page.await("upload-status", "Encrypting and storing");
      assertThat(Double.parseDouble(page.part("load-progress").getDomProperty("value")))
          .isPositive();
      page.part("cancel-load").click();
      page.await("upload-status", "The load was cancelled");
    }
    assertThat(tables()).doesNotContain("halted");
    page.part("load").click();
    page.await("upload-status", "Loaded 2 rows");
  }

  @Test
  void aFileThatChangedOnDiskIsNoOutage() throws Exception {
    Path file = choose("moving.csv", "n\n1\n");
    page.await("preview-status", "1 row");
    Files.setLastModifiedTime(
        Files.writeString(file, "n\n1\n2\n"), FileTime.from(Instant.now().plusSeconds(60)));
    page.part("load").click();
    page.await("upload-status", "moving.csv has changed on disk");
    assertThat(tables()).doesNotContain("moving");
  }
}
