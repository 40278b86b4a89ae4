package dev.tacit.distribution.gateway;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.Console;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Statements and their answers in the console. */
class ConsoleTest {
  private static final String SECRET_QUERY = "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'";

  @TempDir static Path directory;
  @AutoClose private static LiveGateway team;
  @AutoClose private static Console page;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    page = new Console(team.gateway.uri(), directory);
  }

  @AfterEach
  void thePageThrewNothing() {
    assertThat(page.faults()).isEmpty();
  }

  private static Object chart(String part) {
    return page.script("const chart = Chart.getChart('canvas'); return chart." + part);
  }

  private static String storage() {
    return String.valueOf(
        page.script("return JSON.stringify({...localStorage, ...sessionStorage})"));
  }

  @Test
  void anEncryptedTableGivesAPrivateAnswer() throws Exception {
    team.live.client.loadEncrypted(
        "payroll",
        team.live.file(
            """
            team,salary,hired
            Design,61200.00,2021-04-01
            Design,58750.50,2023-09-15
            Engineering,84300.00,2020-01-20
            Engineering,79900.25,2022-06-01
            Engineering,72500.00,2024-02-12
            Sales,55400.00,2022-11-07
            Support,47250.75,2023-03-27
            """));
    page.signIn(team.writer, "payroll");
    page.run(
        """
        SELECT team, SUM(salary) AS total
        FROM payroll
        WHERE hired >= '2022-01-01'
        GROUP BY team ORDER BY total DESC\
        """);
    page.await("status", "4 rows");
    assertThat(page.texts("#rows td")).startsWith("Engineering", "152400.25", "Design", "58750.50");
    page.part("show-chart").click();
    assertThat(chart("config.type")).isEqualTo("bar");
    assertThat(chart("scales.x.ticks.map(tick => tick.label)"))
        .isEqualTo(List.of("Engineering", "Design", "Sales", "Support"));
    assertThat(page.part("asked").getText()).contains("2022-01-01");
    assertThat(page.part("seen").getText()).contains("$1").doesNotContain("2022");
    assertThat(page.part("plan").getText()).contains("depth " + page.texts("#plan circle").size());
    assertThat(
            (List<?>)
                page.script("return performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(team.gateway.uri() + "/"));
    page.find("#tables summary").click();
    page.screenshot("answer");
  }

  @Test
  void timeIsDrawnAsLinesOnAxesThatTheUserMayChange() throws Exception {
    page.signIn(team.reader, "sales");
    page.run(
        "SELECT * FROM (VALUES (2024, 2, 3, 12345678901234567890.25), (2023, 12, 4, 5), (2024, 1,"
            + " 5, 7)) t (year, month, n, total)");
    page.await("status", "3 rows");
    page.part("show-chart").click();
    assertThat(chart("config.type")).isEqualTo("line");
    assertThat(chart("data.datasets[0].data.map(point => point.label + ': ' + point.exact)"))
        .isEqualTo(List.of("2023, 12: 5", "2024, 1: 7", "2024, 2: 12345678901234567890.25"));
    page.find("#chart-x [value='0']").click();
    page.await("chart-note", "would hide each other");
    page.find("#chart-x [value='1']").click();
    page.find("#chart-y [value='2']").click();
    page.find("#chart-split [value='0']").click();
    assertThat(
            chart("data.datasets.map(line => line.label + ': ' + line.data.map(point => point.y))"))
        .isEqualTo(List.of("2024: 5,3", "2023: 4"));

    page.run("SELECT sold, city, SUM(amount) FROM sales GROUP BY 1, 2");
    page.await("rows", "Oslo");
    assertThat(chart("config.type")).isEqualTo("line");
    assertThat(chart("scales.x.ticks.map(tick => tick.label)"))
        .isEqualTo(List.of("2024-03-01", "2024-04-09"));
    page.screenshot("lines");
  }

  @Test
  void thousandsOfRowsComeInPages() throws Exception {
    team.live.load(
        "many",
        IntStream.rangeClosed(1, 3322)
            .mapToObj(i -> i + ",word " + i)
            .collect(Collectors.joining("\n", "n,word\n", "\n")));
    page.signIn(team.reader, "many");
    page.run("SELECT * FROM many ORDER BY n");
    page.await("range", "1–200 of 3,322");
    page.part("next").click();
    assertThat(page.texts("#rows td")).startsWith("201").endsWith("word 400");
    page.screenshot("rows");
    page.part("last").click();
    assertThat(page.texts("#rows td")).endsWith("word 3322");
    assertThat(page.part("next").isEnabled()).isFalse();
    page.run("SELECT * FROM many WHERE n > 5");
    page.await("error", "raise “Row cap”");
    team.live.client.drop("many");
  }

  @Test
  void theEditorHighlightsAndCompletes() throws Exception {
    page.signIn(team.reader, "sales");
    page.part("sql").click();
    page.type("SELECT MAX(");
    // Keys come faster here than the list of the last word can close.
    eventually(
        "no list is open",
        () -> page.script("return !ace.edit('sql').completer?.activated").equals(true));
    page.type("amo");
    eventually(
        "a column is offered",
        () -> page.texts(".ace_autocomplete .ace_line").toString().contains("amount"));
    page.screenshot("completion");
    page.type(Keys.TAB);
    page.type(") FROM sales\nWHERE city = 'Lima'");
    assertThat(page.sql()).isEqualTo("SELECT MAX(amount) FROM sales\nWHERE city = 'Lima'");
    page.type(Keys.chord(Keys.CONTROL, Keys.ENTER));
    page.await("rows", "7.25");
    assertThat(page.texts("#sql .ace_keyword")).contains("SELECT", "WHERE");
    assertThat(page.texts("#sql .ace_string")).containsExactly("'Lima'");
  }

  @Test
  void workSurvivesAReloadEncryptedAndGoesAtSignOut() throws Exception {
    page.signIn(team.reader, "sales");
    try (LiveGateway.Hold hold = team.hold()) {
      page.run(SECRET_QUERY);
      hold.awaitRound();
      String before = storage();
      page.script("ace.edit('sql').setValue(\"SELECT 'Quito'\")");
      eventually("the draft is saved", () -> !storage().equals(before));
      page.browser.navigate().refresh();
      page.await("status", "Running");
      assertThat(page.sql()).isEqualTo("SELECT 'Quito'");
      assertThat(storage()).contains("history", "draft", "running");
      assertThat(
              storage()
                  + page.script(
                      "return [localStorage, sessionStorage].flatMap(Object.values).filter(one =>"
                          + " one.includes('.')).map(one => atob(one.split('.')[1]))"))
          .doesNotContain("Oslo", "Quito", team.reader);
    }
    page.await("rows", "15.50");
    page.find("#history button").click();
    assertThat(page.sql()).isEqualTo(SECRET_QUERY);
    Rest session = team.rest(String.valueOf(page.script("return sessionStorage['tacit-token']")));
    assertThat(session.send("GET /v1/session").statusCode()).isEqualTo(200);
    assertThat(session.send("POST /v1/session").statusCode()).isEqualTo(400);
    page.part("sign-out").click();
    page.await("sign-in", "Sign in");
    assertThat(storage()).isEqualTo("{}");
    assertThat(page.browser.getPageSource()).doesNotContain("Oslo");
    // A copy of the browser's files has only this, and what it once gave the key to.
    assertThat(session.send("GET /v1/session").statusCode()).isEqualTo(401);
  }

  /** Has the requests whose address has that text get no reply, after they were sent so often. */
  private static void loseReplies(String text, int sends, boolean once) {
    page.script(
        """
        const [text, sends, once] = arguments, seen = new Set(), { open, send } = XMLHttpRequest.prototype;
        XMLHttpRequest.prototype.open = function (method, url) {
          Object.assign(this, { method, url });
          open.call(this, method, url);
        };
        XMLHttpRequest.prototype.send = async function (body) {
          if (!this.url.includes(text) || (once && seen.has(this.url))) return send.call(this, body);
          seen.add(this.url);
          const headers = { Authorization: "Bearer " + sessionStorage["tacit-token"] };
          for (let i = 0; i < sends; i++) await fetch(this.url, { method: this.method, headers, body });
          this.onloadend();
        };
        """,
        text,
        sends,
        once);
  }

  @Test
  void aChangeWhoseRepliesAreLostRunsOnceAndDroppingAsksFirst() throws Exception {
    team.live.client.execute("CREATE TABLE once (word VARCHAR)");
    page.signIn(team.writer, "once");
    loseReplies("statements", 2, true);
    page.run("INSERT INTO once VALUES ('hush')");
    page.await("status", "Done");
    assertThat(page.part("tables").getText()).contains("once encrypted, 1 row");
    assertThat(
            page.script(
                "return [...document.querySelectorAll('form:not([autocomplete=off])')].map(form =>"
                    + " form.id)"))
        .isEqualTo(List.of("sign-in"));

    for (String sql :
        List.of(
            "DELETE FROM once",
            "TRUNCATE once",
            "ALTER TABLE once DROP COLUMN word",
            "/* tidy */ drop table once")) {
      page.run(sql);
      page.await("question", "once?");
      page.part("decline").click();
      page.await("status", "Nothing was changed");
    }
    assertThat(team.live.client.query("SELECT word FROM once").rows()).hasSize(1);
    loseReplies("statements/", 0, false);
    page.part("run").click();
    page.await("question", "Delete");
    page.part("agree").click();
    page.await("status", "Reconnecting");
    page.part("cancel").click();
    page.await("error", "cannot be reached. Check that it runs. The change may have been made");
    page.run("SELECT 1");
    page.await("status", "Reconnecting");
    page.part("cancel").click();
    page.await("error", "cannot be reached. Check that it runs. Run the query again.");
  }

  @Test
  void anOutageAtTheStartKeepsTheUserSignedIn() throws Exception {
    page.signIn(team.reader, "sales");
    page.browser.executeCdpCommand("Network.enable", Map.of());
    page.browser.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of("*/v1/*")));
    try {
      page.browser.navigate().refresh();
      page.await("outage", "The gateway cannot be reached");
    } finally {
      page.browser.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of()));
    }
    page.part("retry").click();
    page.await("tables", "sales");
  }

  @Test
  void aChangeThatFailsOnAValueMakesTheSameRequests() throws Exception {
    team.live.client.execute(
        "CREATE TABLE w (k BIGINT, n BIGINT RANGE 0 TO 9, v BIGINT NOT NULL RANGE 0 TO 9)");
    team.live.client.execute("INSERT INTO w VALUES (1, NULL, 1), (2, 2, 2)");
    page.signIn(team.writer, "sales");
    List<List<String>> seen = new ArrayList<>();
    // The first run fills the caches.
    for (int key : new int[] {2, 2, 1}) {
      team.wire.drain();
      page.run("UPDATE w SET v = n WHERE k = " + key);
      page.await(key == 1 ? "error" : "status", key == 1 ? "NULL" : "Done");
      seen.add(
          team.wire.drain().stream()
              .map(exchange -> exchange.line().replaceFirst("(/v1/\\w+).*", "$1"))
              .toList());
    }
    assertThat(seen.get(2)).isEqualTo(seen.get(1));
    team.live.client.drop("w");
  }

  private static List<String> export(String button, String name) throws Exception {
    page.part(button).click();
    Path file = directory.resolve(name);
    eventually("the export is saved", () -> Files.exists(file) && Files.size(file) > 0);
    return Files.readAllLines(file);
  }

  @Test
  void valuesStayTextOnThePageAndInASpreadsheet() throws Exception {
    team.live.load(
        "traps", "<b>x</b>,n\n<img src=x onerror=alert(1)>,1\n=1+1,-2\n@SUM(A1),3\na;-1,4\n");
    page.signIn(team.reader, "<b>x</b>");
    assertThat(page.part("to-upload").isDisplayed()).isFalse();
    page.run("SELECT \"<b>x</b>\", SUM(n) FROM traps GROUP BY 1 ORDER BY 2");
    page.await("status", "4 rows");
    assertThat(page.texts("#rows td")).contains("<img src=x onerror=alert(1)>");
    assertThat(page.texts("#workspace img, #workspace b")).isEmpty();
    assertThat(export("export", "answer.csv"))
        .containsExactly(
            "\uFEFF\"<b>x</b>\",\"sum\"",
            "\"'=1+1\",-2",
            "\"<img src=x onerror=alert(1)>\",1",
            "\"'@SUM(A1)\",3",
            "\"a;'-1\",4");
    page.await("export-status", "3 values could run as a formula");
    assertThat(export("export-exact", "answer-exact.csv"))
        .containsExactly(
            "\"<b>x</b>\",\"sum\"",
            "\"=1+1\",-2",
            "\"<img src=x onerror=alert(1)>\",1",
            "\"@SUM(A1)\",3",
            "\"a;-1\",4");
    team.live.client.drop("traps");
  }

  @Test
  void aQueryShowsProgressIsCancelledAndErrorsAreShown() throws Exception {
    page.signIn("wrong");
    page.await("sign-in-error", "token");
    page.signIn(team.users.add("leaver", false), "sales");
    try (LiveGateway.Hold hold = team.hold()) {
      page.run(SECRET_QUERY);
      hold.awaitRound();
      assertThat(page.part("progress").isDisplayed()).isTrue();
      page.part("cancel").click();
      page.await("error", "cancelled");
    }
    page.run("SELECT nothing FROM sales");
    page.await("error", "nothing");
    team.users.revoke("leaver");
    page.run("SELECT 1");
    page.await("sign-in-error", "revoked");
    assertThat(storage()).doesNotContain("tacit-token");
  }
}
