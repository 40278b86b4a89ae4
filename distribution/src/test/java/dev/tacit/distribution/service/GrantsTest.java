package dev.tacit.distribution.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import dev.tacit.distribution.harness.CommandRun;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Spending;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.key.Protection;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Grants of aggregates under real encryption: budgets, retries, expiry, and what each side is told.
 */
class GrantsTest {
  private static final String PAY =
      IntStream.range(0, 300)
          .mapToObj(
              i ->
                  "%d,%s,%d,%s,%se0"
                      .formatted(
                          i,
                          i < 3 ? "board" : i % 2 == 0 ? "dev" : "ops",
                          i % 5,
                          1000 + i * 37 % 900 + ".50",
                          i % 4 / 4.0))
          .collect(Collectors.joining("\n", "id,team,grade,salary,rate\n", "\n"));
  private static final String COUNT = "SELECT COUNT(*) FROM acme.pay WHERE grade > 0";

  @TempDir Path directory;
  private LiveService live;
  private String provider;
  private String analyst;

  @BeforeEach
  void start() throws IOException {
    live = new LiveService(directory);
    provider = live.token("acme", AccessRole.ADMIN);
    analyst = live.token("initech", AccessRole.ADMIN);
    tacit(
        provider, 0, "load", "--public", "pay", live.file(PAY).toString(), "--type", "rate=DOUBLE");
  }

  @AfterEach
  void stop() {
    live.close();
  }

  private CommandRun tacit(String token, int status, String... args) {
    return CommandRun.of(live.variables(live.service.uri(), token), status, args);
  }

  private CommandRun grant(int status, String options) {
    return tacit(provider, status, ("admin grant pay initech " + options).split(" ", -1));
  }

  @Test
  void aBudgetIsSpentOnceForARequestAndLastsThroughARestartAndNewTerms() throws IOException {
    grant(0, "--aggregates-only --publish team,grade --epsilon 0.01 --budget 0.03");
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = TacitClient.connect(live.variables(wire.uri(), analyst))) {
      client.prepare(COUNT);
      wire.drain();
      QueryResult first = client.query(COUNT);
      assertThat(first.stats().privacy().spent())
          .containsExactly(
              new Spending("acme.pay", new BigDecimal("0.01"), new BigDecimal("0.02")));
      WireRecorder.Exchange round = Iterables.getLast(wire.drain());
      String key = round.headers().get("Idempotency-key").get(0);

      String repeat =
          live.rest(analyst)
              .send(
                  round.line().replaceFirst("wait=\\d+", "wait=30000"),
                  round.request(),
                  "Idempotency-Key",
                  key)
              .body();
      Plan plan = plan("SELECT COUNT(*) FROM \"acme.pay\" AS t1 WHERE t1.\"grade\" > $1");
      assertThat(repeat).isNotEqualTo(round.response()).contains("\"left\":0.02");
      assertThat(total(plan, repeat)).isEqualTo(total(plan, round.response()));
      assertThat(client.query(COUNT).stats().notes())
          .anyMatch(note -> note.contains("0.01 of the budget is left"));
    }
    live.close();
    live = new LiveService(directory);
    tacit(provider, 0, "admin", "revoke", "pay", "initech");
    assertThat(grant(0, "--aggregates-only --publish grade --epsilon 0.01 --budget 0.03").out())
        .contains("spent 0.02");
    assertThat(tacit(analyst, 0, "sql", COUNT).err()).contains("0 of the budget is left");
    assertThat(tacit(analyst, 1, "sql", COUNT).err())
        .contains("BUDGET_SPENT", "An admin of acme", "--budget");
    grant(0, "--aggregates-only --publish grade --epsilon 0.01 --budget 1");
    assertThat(tacit(analyst, 0, "sql", COUNT).err()).contains("0.96 of the budget is left");
    assertThat(tacit(provider, 0, "admin", "audit").out())
        .contains("initech/token:ADMIN\tquery\tpay (spent 0.01, 0.02 left)\tSELECT COUNT(*)")
        .containsOnlyOnce("0.01 left");
  }

  private Plan plan(String template) {
    Rest rest = live.rest(analyst);
    long version = rest.json(TableInfo.class, "GET /v1/tables/acme.pay", "").version();
    return rest.json(
        Plan.class,
        "POST /v1/plans",
        new String(
            Json.write(
                new PlanRequest(Plan.VERSION, template, Map.of("acme.pay", version), null, null)),
            UTF_8));
  }

  /** The slots of a stamped reply's first ciphertext, added up. */
  private long total(Plan plan, String reply) {
    Round round = plan.rounds().get(0);
    long modulus = round.moduli().get(0);
    byte[] first =
        Bundle.read(reply.substring(0, reply.length() - 32).getBytes(StandardCharsets.ISO_8859_1))
            .get(0);
    try (Keyring keyring = new Keyring(new KeyDirectory(live.home(), Protection.NONE))) {
      return LongStream.of(
                  keyring
                      .queryKey(Ring.builtIn(round.ring()).orElseThrow())
                      .decrypt(modulus, 1, List.of(first))
                      .get(0))
              .sum()
          % modulus;
    }
  }

  @Test
  void noisyAnswersAreNearTheTruthAndEachInterfaceStatesTheirIntervals() throws SQLException {
    grant(
        0,
        "--aggregates-only --publish team,grade --epsilon 100 --budget 10000 --bounds"
            + " salary=0:2000");
    String sql =
        "SELECT team, COUNT(*), AVG(salary), AVG(rate) FROM acme.pay WHERE grade >= 0 AND team <>"
            + " 'board' GROUP BY 1 ORDER BY 1";
    assertThat(tacit(analyst, 0, "sql", sql).out())
        .containsPattern("dev +\\| +148 ±0 \\| +14\\d\\d\\.\\d+ ±\\d");
    assertThat(tacit(analyst, 0, "sql", "--format", "json", sql).out())
        .contains("\"intervals\":[[null,{\"low\":\"148\",\"high\":\"148\",\"margin\":0}");
    try (TacitClient client = live.connect(analyst)) {
      assertThat(
              client
                  .query("SELECT MEDIAN(salary) FROM acme.pay WHERE grade >= 0")
                  .rows()
                  .get(0)
                  .get(0, Double.class))
          .isCloseTo(1444, within(30.0));
      assertThat(
              client
                  .query("SELECT SUM(salary) FROM acme.pay WHERE id < 100")
                  .rows()
                  .get(0)
                  .get(0, Double.class))
          .isCloseTo(143_700, within(2000.0));
      assertThat(client.tables().get(0).rows()).isEqualTo(1024);
    }
    Properties properties = new Properties();
    properties.putAll(Map.of("token", analyst, "home", live.home().toString()));
    try (Connection connection =
            DriverManager.getConnection("jdbc:tacit:" + live.service.uri(), properties);
        Statement statement = connection.createStatement()) {
      statement.executeQuery(sql).close();
      assertThat(statement.getWarnings().getMessage())
          .contains("95% intervals: column 2 +/-0; column 3 +/-");
      assertThat(statement.getWarnings().getNextWarning().getMessage())
          .contains("of the budget is left");
    }
  }

  @Test
  void theGatewayStatesIntervalsAndBudgetsInEachForm() throws Exception {
    try (LiveGateway team = new LiveGateway(Files.createDirectory(directory.resolve("team")));
        Connection connection = team.connect("reader", team.reader, "")) {
      team.live.client.setPolicy("sales", new Policy(true, List.of()));
      String body = "{\"sql\":\"SELECT COUNT(*) FROM sales\"}";
      assertThat(team.rest(team.reader).send("POST /v1/sql", body).body())
          .contains("\"intervals\":[[{", "19.5 of the budget is left");
      assertThat(
              team.rest(team.reader)
                  .send("POST /v1/sql?format=csv", body)
                  .headers()
                  .allValues("Tacit-Note")
                  .toString())
          .contains("95% intervals", "19 of the budget");
      Statement statement = connection.createStatement();
      statement.execute("SELECT COUNT(*) FROM sales");
      assertThat(statement.getWarnings().getMessage()).contains("95% intervals");
      assertThat(statement.getWarnings().getNextWarning().getMessage())
          .contains("18.5 of the budget");
    }
  }

  @Test
  void exactAnswersWithholdSmallGroupsUnderPublishedAndUnpublishedConditions() {
    assertThat(grant(0, "--aggregates-only --exact --publish team,grade").err())
        .contains("can be subtracted");
    try (TacitClient client = live.connect(analyst)) {
      QueryResult answer =
          client.query(
              "SELECT team, COUNT(*), SUM(salary), SUM(rate) FROM acme.pay WHERE grade >= 0 GROUP"
                  + " BY 1 ORDER BY 1");
      assertThat(answer.stats().rounds()).isEqualTo(1);
      try (TacitClient owner = live.connect(provider)) {
        assertThat(Answers.rows(answer))
            .isEqualTo(
                Answers.rows(
                    owner.query(
                        "SELECT team, COUNT(*), SUM(salary), SUM(rate) FROM pay WHERE team <>"
                            + " 'board' GROUP BY 1 ORDER BY 1")));
      }
      assertThat(Answers.rows(client.query("SELECT COUNT(*) FROM acme.pay WHERE id < 9")))
          .hasToString("[[null]]");
      assertThat(Answers.rows(client.query("SELECT COUNT(*) FROM acme.pay WHERE id < 10")))
          .hasToString("[[10]]");
    }
  }

  @Test
  void aNewBudgetTakesNoProtectionAway() {
    assertThat(
            grant(
                    0,
                    "--aggregates-only --publish team --entity id --entity-rows 1 --bounds"
                        + " salary=0:9 --epsilon 0.01 --days 3")
                .err())
        .contains("bounds of grade, rate", "Give --bounds");
    assertThat(grant(2, "--budget 30").err()).contains("Add --days");
    String kept = "up to 1 rows for each id, salary=0:9";
    assertThat(grant(0, "--budget 30 --days 3").out())
        .contains("epsilon 0.01, budget 30", kept, "publishes team", "\texpires");
    assertThat(grant(0, "--aggregates-only --budget 40").out())
        .contains(kept, "publishes no column");
  }

  @Test
  void aPolicyOfAggregatesPublishesOnlyWhatItNames() throws IOException {
    String hidden = "Unpublished columns: id, grade, salary, rate";
    assertThat(tacit(provider, 0, "policy", "pay", "--aggregates-only", "--publish", "team").out())
        .contains(hidden);
    String file = live.file(PAY).toString();
    assertThat(
            tacit(
                    provider,
                    0,
                    "load",
                    "--public",
                    "two",
                    file,
                    "--aggregates-only",
                    "--publish",
                    "team")
                .out())
        .contains(hidden);
    assertThat(tacit(provider, 1, "load", "--public", "three", file, "--publish", "team").err())
        .contains("--aggregates-only");
  }

  @Test
  void aRefusedPlanIsAuditedForTheProvider() {
    grant(0, "--aggregates-only");
    tacit(analyst, 1, "explain", "SELECT team, COUNT(*) FROM acme.pay GROUP BY 1");
    assertThat(tacit(provider, 0, "admin", "audit").out())
        .contains("initech/token:ADMIN\tplan\tpay\tSELECT t1.\"team\"");
  }

  @Test
  void aGrantExpiresAndCanBeDeclined() throws SQLException {
    assertThat(grant(0, "--rows --publish-all --days 2").out())
        .contains("expires " + LocalDate.now(ZoneOffset.UTC).plusDays(2).getYear());
    tacit(analyst, 0, "admin", "decline", "acme.pay");
    tacit(provider, 0, "admin", "revoke", "pay", "initech");
    assertThat(grant(0, "--rows --publish-all --days 2").out()).contains("declined");
    assertThat(tacit(analyst, 1, "sql", COUNT).err()).contains("UNKNOWN_TABLE");
    assertThat(tacit(analyst, 1, "admin", "decline", "acme.other").err()).contains("no such grant");
    tacit(analyst, 0, "admin", "decline", "--undo", "acme.pay");
    try (TacitClient client = live.connect(analyst);
        Connection catalog =
            DriverManager.getConnection(
                "jdbc:sqlite:" + live.settings.dataDirectory().resolve("catalog.db"));
        Statement clock = catalog.createStatement()) {
      assertThat(Answers.rows(client.query(COUNT))).hasToString("[[240]]");
      clock.execute("UPDATE grants SET expires = expires - " + Duration.ofDays(2).toMillis());
      assertThatThrownBy(() -> client.query(COUNT)).hasMessageContaining("acme.pay");
    }
    assertThat(tacit(analyst, 0, "admin", "grant").out()).contains("acme.pay\tinitech", "expired");
    assertThat(tacit(provider, 0, "admin", "audit").out())
        .contains("decline-grant\tpay", "accept-grant\tpay");
  }

  @Test
  void termsThatCannotHoldAreRefused() {
    Map.of(
            "--rows --epsilon 1", "Add --aggregates-only",
            "--aggregates-only --exact --budget 3", "one or the other",
            "--aggregates-only --min-group 3", "Add --exact",
            "--aggregates-only --exact --min-group 0", "from 1 to",
            "--aggregates-only --epsilon 0", "Epsilon is from",
            "--aggregates-only --epsilon 30", "budget is less",
            "--aggregates-only --entity who", "not a column",
            "--aggregates-only --bounds team=1:2", "column of numbers",
            "--aggregates-only --bounds salary=5", "salary=0:200000",
            "--aggregates-only --days 0", "from 1 to")
        .forEach(
            (options, remedy) -> assertThat(grant(1, options).err()).as(options).contains(remedy));
    Rest.assertProblem(
        live.rest(provider)
            .send(
                "PUT /v1/admin/grants/pay/initech",
                "{\"rows\":false,\"published\":[],\"protection\":{\"kind\":\"noisy\",\"entiy\":\"id\"}}"),
        400,
        ErrorCode.BAD_REQUEST);
    assertThat(live.admin(provider).grants()).isEmpty();
    grant(0, "--aggregates-only --entity id");
    assertThat(tacit(provider, 1, "policy", "pay", "--aggregates-only", "--entity", "team").err())
        .contains("one kind of entity");
  }
}
