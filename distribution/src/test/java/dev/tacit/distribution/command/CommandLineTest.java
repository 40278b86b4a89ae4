package dev.tacit.distribution.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.sdk.http.Environment;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, with their output and exit status. */
class CommandLineTest {
  @TempDir static Path directory;
  private static LiveService live;
  private static Map<String, String> variables;

  private record Outcome(int status, String out, String err) {}

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    // The note that `tacit serve` leaves is all that these commands have to go on.
    variables = Map.of("HOME", directory.toString());
    new Environment(variables).announce(live.service.uri(), live.settings.tokenFile());
    Path file =
        live.file(
            "city,amount,sold\n\"Malmö, SE\",9007199254740993.01,07/01/2021\n大阪,NA,07/02/2021\n");
    assertThat(tacit("", "load", "--public", "t", file.toString()).err).contains("--date-format");
    assertThat(
            tacit(
                    "",
                    "load",
                    "--public",
                    "t",
                    file.toString(),
                    "--null",
                    "NA",
                    "--date-format",
                    "%m/%d/%Y")
                .out)
        .contains("Loaded 2 rows into t", "DECIMAL(18,2), has NULLs");
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static Outcome tacit(String input, String... args) {
    return tacit(variables, input, args);
  }

  private static Outcome tacit(Map<String, String> environment, String input, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new Terminal(
                new StringReader(input),
                new PrintWriter(out),
                new PrintWriter(err),
                environment,
                false),
            args);
    return new Outcome(status, out.toString(), err.toString());
  }

  @Test
  void formatsKeepEveryDigitAndCharacter() {
    String sql =
        "-- a comment first\n"
            + "SELECT city, SUM(amount) AS total, MAX(sold) FROM t WHERE city <> 'x' GROUP BY city"
            + " ORDER BY city";
    assertThat(tacit("", "sql", "--format", "csv", sql).out)
        .isEqualTo(
            "city,total,max\n\"Malmö, SE\",9007199254740993.01,2021-07-01\n大阪,,2021-07-02\n");
    assertThat(tacit("", "sql", "--format", "json", sql).out)
        .startsWith(
            "{\"columns\":[\"city\",\"total\",\"max\"],\"rows\":[[\"Malmö,"
                + " SE\",9007199254740993.01,\"2021-07-01\"],[\"大阪\",null,\"2021-07-02\"]],\"stats\":{\"seconds\":")
        .contains("\"rounds\":2,\"bytesSent\":")
        .hasLineCount(1);
    Outcome table = tacit("", "sql", sql);
    assertThat(table.out)
        .contains("Malmö, SE | 9007199254740993.01 | 2021-07-01")
        .doesNotContain("round");
    assertThat(table.err).contains("2 rows", "2 rounds");
  }

  @Test
  void textSurvivesAnAsciiLocale() throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "sql",
                "--format",
                "csv")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command.environment().clear();
    command.environment().putAll(variables);
    command.environment().put("LC_ALL", "C");
    Process process = command.start();
    try (OutputStream input = process.getOutputStream()) {
      input.write("SELECT city FROM t WHERE city <> '大阪';".getBytes(StandardCharsets.UTF_8));
    }
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .isEqualTo("city\n\"Malmö, SE\"\n");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void aPolicyIsSetByALoadAndChangedPartByPart() throws IOException {
    String file = live.file("name,pay,team\nAda,7,ops\n").toString();
    String noisy = "Queries: aggregates only, with noise: epsilon 0.5, budget 20\n";
    String both = noisy + "Unpublished columns: name, pay\n";
    assertThat(
            tacit(
                    "",
                    "load",
                    "--public",
                    "p",
                    file,
                    "--aggregates-only",
                    "--unpublished",
                    "PAY,name")
                .out)
        .endsWith(both);
    assertThat(tacit("", "policy", "p", "--rows", "--aggregates-only").status).isEqualTo(2);
    assertThat(tacit("", "policy", "p", "--rows", "--publish", "wage").err)
        .contains("UNKNOWN_COLUMN");
    assertThat(tacit("", "policy", "p", "--publish", "pay", "--unpublished", "Pay").err)
        .contains("the same column");
    assertThat(tacit("", "policy", "p").out).isEqualTo(both);
    assertThat(tacit("", "policy", "p", "--publish", "Name", "--unpublished", "team").out)
        .isEqualTo(noisy + "Unpublished columns: pay, team\n");
    assertThat(tacit("", "policy", "p", "--rows").out)
        .isEqualTo("Queries: rows and aggregates\nUnpublished columns: pay, team\n");
    assertThat(tacit("", "policy", "p", "--aggregates-only", "--publish", "pay,team").out)
        .isEqualTo(noisy + "Unpublished columns: none\n");
  }

  @Test
  void anEncryptedLoadSaysItsSizeAndWhereItsKeyIs() throws IOException {
    String file = live.file("city,amount,note\nOslo,1.50,a\nLima,7.25,b\n").toString();
    Outcome dry =
        tacit(Map.of("HOME", "/nonexistent"), "", "load", "--encrypted", "e", file, "--dry-run");
    assertThat(dry.err)
        .containsPattern("amount +\\d+ kB +- +\\d+ kB")
        .contains("filter and group by: city, note.", "can sum: amount.")
        .doesNotContain("key");
    Outcome load =
        tacit(
            "",
            "load",
            "--encrypted",
            "e",
            file,
            "--filter",
            "city",
            "--sum",
            "amount",
            "--depth",
            "3",
            "--layout",
            "digits");
    assertThat(load.err)
        .containsPattern("note +1 kB +- +-")
        .contains(
            "at depth 3 on n14-128",
            "Copy that file to a safe place",
            directory.resolve(".tacit/keys").toString());
    assertThat(tacit("", "load", "--encrypted", "e", file, "--append").err)
        .doesNotContain("safe place");
    Outcome run =
        tacit(
            "UPDATE e SET amount = 2 WHERE note = 'a'; SELECT SUM(amount) FROM e WHERE city ="
                + " 'Oslo'; SELECT COUNT(*) FROM e WHERE amount > 2; DELETE FROM t",
            "sql",
            "--format",
            "json");
    assertThat(run.out.lines())
        .satisfiesExactly(
            update -> assertThat(update).startsWith("{\"columns\":[\"rows\"],\"rows\":[[2]]"),
            sum -> assertThat(sum).contains("[[4.00]]"),
            filter ->
                assertThat(filter)
                    .contains("[[2]]")
                    .containsPattern("\"paths\":\\[\"(read|lookup)\""),
            delete -> assertThat(delete).contains("Table t is public"));
    assertThat(run.err).containsPattern("To upload: [\\d.]+ [kM]B");
    assertThat(tacit("", "explain", "SELECT SUM(amount) FROM e WHERE city = 'Oslo'").out)
        .contains("Path: scan", "scan of e, depth", "no stored value")
        .doesNotContain("Oslo");
    assertThat(tacit("", "sql", "SELECT COUNT(*) FROM e, t").status).isZero();
    assertThat(tacit("", "load", "--public", "p", file, "--depth", "3").err)
        .contains("for encrypted tables");
    assertThat(tacit("", "load", "--encrypted", "p", file, "--filter", "town").err)
        .contains("no column town");
    assertThat(tacit("", "load", "--encrypted", "--public", "p", file).status).isEqualTo(2);
    assertThat(tacit("", "sql", "DROP TABLE e").status).isZero();
  }

  @Test
  void standardInputGoesOnAfterAnError() {
    Outcome outcome =
        tacit(
"""
SELECT COUNT(*) FROM t WHERE city <> ';';
SELEC 1;
-- only a comment;
;SELECT COUNT(amount) FROM t\
""",
            "sql",
            "--format",
            "json");
    assertThat(outcome.status).isEqualTo(1);
    assertThat(outcome.out.lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("[[2]]"),
            second ->
                assertThat(second).startsWith("{\"error\":{\"code\":\"SYNTAX_ERROR\",\"message\":"),
            third -> assertThat(third).contains("[[1]]"));
  }

  @Test
  void moreRowsThanTheCapIsAnErrorUnlessTheQueryHasALimit() {
    String sql = "SELECT city, COUNT(*) FROM t GROUP BY city";
    assertThat(tacit("", "sql", "--max-rows", "1", sql))
        .matches(
            outcome ->
                outcome.status == 1 && outcome.out.isEmpty() && outcome.err.contains("LIMIT"));
    assertThat(tacit("", "sql", "--max-rows", "1", sql + " LIMIT 2").status).isZero();
  }

  @Test
  void aStreamPrintsEveryPage() {
    String sql = "SELECT city FROM t WHERE city <> 'x' ORDER BY sold";
    assertThat(tacit("", "sql", "--max-rows", "1", sql).err).contains("--max-rows", "--stream");
    BiFunction<String, String, Outcome> stream =
        (format, query) ->
            tacit("", "sql", "--stream", "--max-rows", "1", "--format", format, query);
    assertThat(stream.apply("csv", sql).out).isEqualTo("city\n\"Malmö, SE\"\n大阪\n");
    assertThat(stream.apply("json", sql).out)
        .startsWith("{\"columns\":[\"city\"],\"rows\":[[\"Malmö, SE\"],[\"大阪\"]],\"stats\":");
    Outcome cut = stream.apply("json", "SELECT 7 / (LENGTH(city) - 2) AS n FROM t ORDER BY sold");
    assertThat(cut.status).isEqualTo(1);
    assertThat(cut.out)
        .startsWith("{\"columns\":[\"n\"],\"rows\":[[1]],\"error\":{\"code\":\"ARITHMETIC\"")
        .hasLineCount(1);
    assertThat(tacit("", "explain", "--stream", sql).out)
        .contains("for each 1024 that match")
        .doesNotContain("no match");
  }

  @Test
  void explainShowsTheTemplateAndWhatEachSideLearns() {
    assertThat(
            tacit("", "explain", "SELECT AVG(amount) AS hush FROM t WHERE city LIKE 'hush%'").out)
        .contains(
            "WHERE t1.\"city\" LIKE $1",
            "dense, depth 1 on n13-128",
            "Keys: ",
            "the 2 distinct values of t1.\"city\"",
            "The service learns")
        .doesNotContain("hush");
  }

  @Test
  void wrongUsageIsTwoAndAFailureIsOne() throws IOException {
    String file = live.file("a\n1\n").toString();
    for (List<String> args :
        List.of(
            List.<String>of(),
            List.of("frobnicate"),
            List.of("load", "u", file),
            List.of("load", "--public", "--append", "--replace", "u", file),
            List.of("sql", "--format", "xml"),
            List.of("serve", "--threads", "0"))) {
      assertThat(tacit("", args.toArray(String[]::new)).status).as(args.toString()).isEqualTo(2);
    }
    assertThat(tacit("", "load", "--public", "u", "missing.csv").status).isEqualTo(1);
    Map<String, String> nowhere = Map.of("HOME", directory.resolve("nobody").toString());
    assertThat(tacit(nowhere, "", "sql", "SELECT 1"))
        .matches(outcome -> outcome.status == 1 && outcome.err.contains("tacit serve"));
    assertThat(tacit(nowhere, "", "load", "--public", "--dry-run", "u", file).out)
        .contains("Would load 1 row");
    assertThat(live.client.tables()).noneMatch(table -> table.name().equals("u"));
  }

  @Test
  void theLocalTokenIsNotSentToAnotherUrl() {
    assertThat(
            tacit(
                    Map.of(
                        "HOME",
                        directory.toString(),
                        "TACIT_URL",
                        "http://localhost:" + live.service.uri().getPort()),
                    "",
                    "sql",
                    "SELECT COUNT(*) FROM t")
                .err)
        .contains("no token");
  }

  @Test
  void aPassphraseProtectsTheKeyring() {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "HOME",
                directory.toString(),
                "TACIT_HOME",
                directory.resolve("locked").toString()));
    for (String passphrase : List.of("correct horse", "wrong", "", "correct horse")) {
      environment.put("TACIT_PASSPHRASE", passphrase);
      Outcome outcome = tacit(environment, "", "sql", "SELECT COUNT(*) FROM t");
      assertThat(outcome.status == 0 ? "correct horse" : outcome.err)
          .contains(passphrase.startsWith("correct") ? passphrase : "TACIT_PASSPHRASE");
    }
  }

  @Test
  void theDemoShowsQuestionServerViewAndAnswer() {
    Outcome demo = tacit("", "demo", "--scale", "0.002");
    assertThat(demo.status).isZero();
    assertThat(demo.out)
        .contains(
            "TPC-H Q1",
            "TPC-H Q4",
            "TPC-H Q6",
            "l_quantity < 2",
            "\"l_quantity\" < $5",
            "n13-128",
            "1-URGENT",
            "TPC-H Q1 on the encrypted table",
            "TPC-H Q6 on the encrypted table",
            "scan of lineitem",
            "A lookup by key in an encrypted table",
            "\"o_orderkey\" = $1")
        .containsPattern("(?s)A lookup by key.*\\d{4}-\\d\\d-\\d\\d");
  }
}
