package dev.tacit.distribution.gateway;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in headless Chromium. It leaves screenshots in target/screenshots. */
class ConsoleTest {
  @TempDir static Path directory;
  private static LiveGateway team;
  private static ChromeDriver browser;

  @BeforeAll
  static void start() throws Exception {
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Programs.require("chromedriver").toFile())
            .build();
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Programs.require("chromium").toFile())
            // Its sandbox does not start under root or in a container. It sees only the gateway.
            .addArguments(
                "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server")
            .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .addArguments("--window-size=1280,890")
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", directory.toString()));
    team = new LiveGateway(directory);
    browser = new ChromeDriver(driver, options);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    if (team != null) {
      team.close();
    }
  }

  private static WebElement part(String id) {
    return browser.findElement(By.id(id));
  }

  private static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(WebElement::getText)
        .toList();
  }

  /** It holds no element, since signing in loads the page again. */
  private static void await(String id, String text) throws Exception {
    String script =
        "const part = document.getElementById(arguments[0]); return part?.checkVisibility() ?"
            + " part.textContent : ''";
    eventually(
        id + " shows " + text,
        () -> String.valueOf(browser.executeScript(script, id)).contains(text));
  }

  private static void signIn(String token) throws Exception {
    browser.get(team.gateway.uri() + "/health");
    browser.executeScript("sessionStorage.clear()");
    browser.get(team.gateway.uri().toString());
    await("sign-in", "Sign in");
    part("token").sendKeys(token + "\n");
  }

  private static void run(String sql) {
    part("sql").clear();
    part("sql").sendKeys(sql);
    part("run").click();
  }

  private static void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }

  @Test
  void aFileBecomesAnEncryptedTableAndAPrivateAnswer() throws Exception {
    signIn(team.writer);
    await("tables", "sales");
    Path file =
        Files.writeString(
            directory.resolve("Payroll.csv"),
            """
            team,salary,hired
            Design,61200.00,2021-04-01
            Design,58750.50,2023-09-15
            Engineering,84300.00,2020-01-20
            Engineering,79900.25,2022-06-01
            Engineering,72500.00,2024-02-12
            Sales,55400.00,2022-11-07
            Support,47250.75,2023-03-27
            """);
    part("file").sendKeys(file.toString());
    part("load").click();
    await("upload-status", "Loaded 7 rows");
    assertThat(part("tables").getText()).contains("payroll encrypted, 7 rows");
    run(
        """
        SELECT team, SUM(salary) AS total
        FROM payroll
        WHERE hired >= '2022-01-01'
        GROUP BY team ORDER BY total DESC\
        """);
    await("status", "4 rows");
    assertThat(texts("#rows td")).startsWith("Engineering", "152400.25", "Design", "58750.50");
    assertThat(texts("#chart rect")).hasSize(4);
    assertThat(part("asked").getText()).contains("2022-01-01");
    assertThat(part("seen").getText()).contains("$1").doesNotContain("2022");
    assertThat(part("plan").getText()).contains("depth " + texts("#plan circle").size());
    assertThat(
            (List<?>)
                browser.executeScript(
                    "return performance.getEntriesByType('resource').map(r => r.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(team.gateway.uri() + "/"));
    browser.findElement(By.tagName("summary")).click();
    screenshot("answer");
  }

  @Test
  void aTableWithoutPlanesIsReadWithinTheLimit() throws Exception {
    signIn(team.writer);
    await("tables", "sales");
    part("file")
        .sendKeys(Files.writeString(directory.resolve("bare.csv"), "n\n4\n38\n").toString());
    browser.findElement(By.cssSelector("#no-planes [value=true]")).click();
    part("load").click();
    await("upload-status", "can only look rows up");
    part("max-read").sendKeys("0");
    run("SELECT SUM(n) FROM bare");
    await("error", "maxRead");
    part("max-read").clear();
    part("verify").click();
    part("run").click();
    await("status", "Path: read. The answer is verified");
    assertThat(texts("#rows td")).containsExactly("42");
    assertThat(part("plan").getText()).contains("Step 1 (read)", "of whole columns");
    screenshot("read");
  }

  private static List<Object> choices() {
    return Stream.of("kind", "mode", "flags")
        .<Object>map(id -> part(id).getDomProperty("value"))
        .toList();
  }

  private static void chooseRashly() {
    browser.findElement(By.cssSelector("option[value=public]")).click();
    browser.findElement(By.cssSelector("option[value=replace]")).click();
    part("flags").sendKeys("--skip-last 1");
  }

  @Test
  void theChoicesForOneFileAreNotKeptForTheNext() throws Exception {
    signIn(team.writer);
    await("tables", "sales");
    Path first = Files.writeString(directory.resolve("first.csv"), "n\n1\n2\n");
    Path next = Files.writeString(directory.resolve("next.csv"), "n\n3\n4\n");
    chooseRashly();
    part("file").sendKeys(first.toString());
    part("load").click();
    await("upload-status", "Loaded 1 row into the public table first");
    assertThat(choices()).containsExactly("encrypted", "create", "");

    part("file").sendKeys(first.toString());
    chooseRashly();
    part("file").sendKeys(next.toString());
    assertThat(choices()).containsExactly("encrypted", "create", "");
    team.live.client.drop("first");
  }

  @Test
  void aChangeWhoseRepliesAreLostRunsOnceAndIsShownAsDone() throws Exception {
    team.live.client.execute("CREATE TABLE once (word VARCHAR)");
    signIn(team.writer);
    await("tables", "once");
    // Each request arrives twice, as a browser may repeat it, and its first reply is lost.
    browser.executeScript(
        """
        const send = window.fetch, seen = new Set();
        window.fetch = async (url, options) => {
          if (url.includes("statements") && !seen.has(url)) {
            seen.add(url);
            await send(url, options);
            await send(url, options);
            throw new TypeError("lost");
          }
          return send(url, options);
        };
        """);
    run("INSERT INTO once VALUES ('hush')");
    await("status", "Done");
    assertThat(part("error").getText()).isEmpty();
    assertThat(part("tables").getText()).contains("once encrypted, 1 row");
    assertThat(
            browser.executeScript(
                "return [...Object.keys(sessionStorage), ...Object.keys(localStorage),"
                    + " ...[...document.querySelectorAll('form:not([autocomplete=off])')].map(f =>"
                    + " f.id)]"))
        .isEqualTo(List.of("tacit-token", "sign-in"));

    browser.executeScript(
        "const send = window.fetch; window.fetch = (url, options) =>"
            + " url.includes('statements/') ? Promise.reject() : send(url, options)");
    run("DROP TABLE once");
    await("status", "Reconnecting");
    part("cancel").click();
    await("error", "may have been made");
  }

  @Test
  void aChangeThatFailsOnAValueMakesTheSameRequests() throws Exception {
    team.live.client.execute(
        "CREATE TABLE w (k BIGINT, n BIGINT RANGE 0 TO 9, v BIGINT NOT NULL RANGE 0 TO 9)");
    team.live.client.execute("INSERT INTO w VALUES (1, NULL, 1), (2, 2, 2)");
    signIn(team.writer);
    await("tables", "sales");
    List<List<String>> seen = new ArrayList<>();
    // The first run fills the caches.
    for (int key : new int[] {2, 2, 1}) {
      team.wire.drain();
      run("UPDATE w SET v = n WHERE k = " + key);
      await(key == 1 ? "error" : "status", key == 1 ? "NULL" : "Done");
      seen.add(
          team.wire.drain().stream()
              .map(exchange -> exchange.line().replaceFirst("(/v1/\\w+).*", "$1"))
              .toList());
    }
    assertThat(seen.get(2)).isEqualTo(seen.get(1));
    team.live.client.drop("w");
  }

  @Test
  void valuesStayTextOnThePageAndInASpreadsheet() throws Exception {
    team.live.load(
        "traps", "<b>x</b>,n\n<img src=x onerror=alert(1)>,1\n=1+1,-2\n@SUM(A1),3\na;-1,4\n");
    signIn(team.reader);
    await("tables", "<b>x</b>");
    assertThat(part("upload").isDisplayed()).isFalse();
    run("SELECT \"<b>x</b>\", SUM(n) FROM traps GROUP BY 1 ORDER BY 2");
    await("status", "4 rows");
    assertThat(texts("#rows td")).contains("<img src=x onerror=alert(1)>");
    assertThat(texts("#workspace img, #workspace b")).isEmpty();
    screenshot("traps");
    part("export").click();
    Path export = directory.resolve("answer.csv");
    eventually("the export is saved", () -> Files.exists(export) && Files.size(export) > 0);
    assertThat(Files.readAllLines(export))
        .containsExactly(
            "\uFEFF\"<b>x</b>\",\"sum\"",
            "\"'=1+1\",-2",
            "\"<img src=x onerror=alert(1)>\",1",
            "\"'@SUM(A1)\",3",
            "\"a;'-1\",4");
    team.live.client.drop("traps");
  }

  @Test
  void aQueryShowsProgressIsCancelledAndErrorsAreShown() throws Exception {
    signIn("wrong");
    await("sign-in-error", "token");
    signIn(team.users.add("leaver", false));
    await("tables", "sales");
    try (LiveGateway.Hold hold = team.hold()) {
      run("SELECT SUM(amount) FROM sales WHERE city = 'Oslo'");
      hold.awaitRound();
      assertThat(part("progress").isDisplayed()).isTrue();
      part("cancel").click();
      await("error", "cancelled");
    }
    run("SELECT nothing FROM sales");
    await("error", "nothing");
    screenshot("error");
    team.users.revoke("leaver");
    run("SELECT 1");
    await("sign-in-error", "revoked");
  }
}
