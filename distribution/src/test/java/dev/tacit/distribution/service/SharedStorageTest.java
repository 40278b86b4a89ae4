package dev.tacit.distribution.service;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Relay;
import dev.tacit.distribution.harness.Scans;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Replicas on one PostgreSQL catalog and one S3 bucket. */
class SharedStorageTest {
  private static final String TOKEN = "insecure-admin-token";

  @TempDir static Path directory;
  private static Servers servers;
  private static Relay postgres;
  private static Relay s3;
  private static LiveService one;
  private static LiveService two;

  @BeforeAll
  static void start() throws Exception {
    servers = Servers.start(directory);
    postgres = new Relay(servers.postgres);
    s3 = new Relay(servers.s3);
    servers.sql("postgres", "CREATE DATABASE catalog");
    servers.sql("postgres", "CREATE DATABASE shop");
    one = replica("one", "catalog", "live");
    two = replica("two", "catalog", "live");
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable open : Arrays.asList(one, two, postgres, s3, servers)) {
      if (open != null) {
        open.close();
      }
    }
  }

  private static LiveService replica(String name, String database, String prefix)
      throws IOException {
    return new LiveService(
        directory,
        settings ->
            ServiceSettings.local(directory.resolve(name))
                .with(Setting.ADMIN_TOKEN, TOKEN)
                .with(Setting.JOB_WORKERS, 1)
                .with(
                    Setting.DATABASE_URL,
                    "jdbc:postgresql://" + postgres.address() + "/" + database)
                .with(Setting.DATABASE_USER, Servers.USER)
                .with(Setting.DATABASE_PASSWORD, Servers.PASSWORD)
                .with(Setting.STORAGE, "s3://tacit/" + prefix)
                .with(Setting.S3_ENDPOINT, "http://" + s3.address())
                .with(Setting.S3_ACCESS_KEY, Servers.USER)
                .with(Setting.S3_SECRET_KEY, Servers.PASSWORD)
                .with(Setting.DISK_CACHE_MB, 0)
                .with(
                    Map.of(
                        "TACIT_SOURCE_SHOP_URL",
                        servers.url("shop"),
                        "TACIT_SOURCE_SHOP_USER",
                        Servers.USER,
                        "TACIT_SOURCE_SHOP_PASSWORD",
                        Servers.PASSWORD)));
  }

  private static String total(TacitClient client, String table) {
    return Answers.rows(client.query("SELECT COUNT(*), SUM(x) FROM " + table + " WHERE x > 0"))
        .toString();
  }

  private static List<String> objects(String prefix) {
    try (S3Client client = servers.s3Client()) {
      return client
          .listObjectsV2Paginator(list -> list.bucket("tacit").prefix(prefix))
          .contents()
          .stream()
          .map(S3Object::key)
          .toList();
    }
  }

  @Test
  void anyRequestMayReachEitherReplica() throws Exception {
    String token = one.token("spread", AccessRole.WRITER);
    try (WireRecorder balancer = new WireRecorder(one.service.uri(), two.service.uri());
        TacitClient client = TacitClient.connect(one.variables(balancer.uri(), token))) {
      client.loadPublic("p", one.file("x,name\n1,a\n2,b\n3,c\n"));
      client.loadEncrypted("q", one.file("x\n1\n2\n"), LoadOptions.DEFAULT.depth(2));
      client.execute("UPDATE q SET x = 3 WHERE x = 2");
      for (int i = 0; i < 2; i++) {
        assertThat(total(client, "p")).isEqualTo("[[3, 6]]");
        assertThat(total(client.withMaxRead(0), "q")).isEqualTo("[[2, 4]]");
        assertThat(Answers.rows(client.withMaxRead(0).query("SELECT x FROM q WHERE x = 3")))
            .hasToString("[[3]]");
        assertThat(Answers.rows(client.query("SELECT name FROM p WHERE x > 1 ORDER BY x")))
            .hasToString("[[b], [c]]");
      }
      assertThat(balancer.drain()).allMatch(exchange -> exchange.status() < 300);
      client.drop("p");
      client.drop("q");
    }
    eventually("the tables' objects are deleted", () -> objects("live/spread/tables/").isEmpty());
    two.admin(TOKEN).revokeToken("spread", two.admin(TOKEN).tokens("spread").get(0).id());
    assertThat(one.rest(token).send("GET /v1/tables").statusCode()).isEqualTo(401);
  }

  @Test
  void twoReplicasSpendOneBudget() throws Exception {
    String token = one.token("thrifty", AccessRole.ADMIN);
    RowProtection noise =
        new RowProtection.Noisy(BigDecimal.ONE, BigDecimal.valueOf(5), null, null, null);
    try (TacitClient first = one.connect(token);
        TacitClient second = two.connect(token)) {
      first.loadPublic(
          "p",
          one.file("x\n1\n2\n"),
          LoadOptions.DEFAULT.policy(new Policy(true, List.of(), noise)));
      String sql = "SELECT COUNT(*) FROM p WHERE x > 1";
      List.of(first, second).forEach(client -> client.prepare(sql));
      List<CompletableFuture<String>> runs =
          IntStream.range(0, 12)
              .mapToObj(
                  run ->
                      (run % 2 == 0 ? first : second)
                          .queryAsync(sql)
                          .handle(
                              (answer, failure) ->
                                  failure == null
                                      ? answer.stats().privacy().spent().get(0).left().toString()
                                      : failure.getMessage().contains("is spent")
                                          ? "spent"
                                          : failure.toString()))
              .toList();
      assertThat(runs.stream().map(CompletableFuture::join))
          .containsExactlyInAnyOrder(
              "4 3 2 1 0 spent spent spent spent spent spent spent".split(" "));
      first.drop("p");
    }
  }

  @Test
  void aTransactionCommitsOnTopOfAnotherThroughEitherReplica() throws IOException {
    try (WireRecorder balancer = new WireRecorder(one.service.uri(), two.service.uri());
        TacitClient client = one.connect(balancer.uri());
        TacitClient other = one.connect(balancer.uri())) {
      client.execute("CREATE TABLE logged (x SERIAL PRIMARY KEY ROLES ())");
      client.transaction(
          session -> {
            session.execute("INSERT INTO logged DEFAULT VALUES");
            return other.execute("INSERT INTO logged DEFAULT VALUES");
          });
      assertThat(total(other, "logged")).isEqualTo("[[2, 3]]");
      other.execute("VACUUM logged");
      assertThat(total(client, "logged")).isEqualTo("[[2, 3]]");
      assertThat(balancer.drain())
          .anyMatch(exchange -> exchange.line().startsWith("PUT /v1/turns"));
      client.drop("logged");
    }
  }

  @Test
  void appendsThroughBothReplicasAreAllKept() throws IOException {
    one.load("race", "x\n1\n");
    Path row = one.file("x\n1\n");
    IntStream.range(0, 8)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () ->
                        (i % 2 == 0 ? one : two)
                            .client.loadPublic(
                                "race", row, LoadOptions.DEFAULT.mode(LoadMode.APPEND))))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(total(two.client, "race")).isEqualTo("[[9, 9]]");
  }

  @Test
  void oneReplicaCancelsAndFinishesTheJobsOfAnother() throws Exception {
    Scans scans = Scans.of(one);
    String reader = one.rest(TOKEN).reader("e");
    String lengthy = one.rest(TOKEN).queue(reader, scans.lengthy(), "");
    assertThat(two.rest(TOKEN).json(QueryStatus.class, "DELETE /v1/queries/" + lengthy, "").state())
        .isEqualTo(State.CANCELLED);
    assertThat(one.rest(TOKEN).status(lengthy, 30_000).state()).isEqualTo(State.CANCELLED);

    lengthy = one.rest(TOKEN).queue(reader, scans.lengthy(), "");
    String brief = one.rest(TOKEN).queue(reader, scans.brief().request(), "");
    one.close();
    try {
      assertThat(two.rest(TOKEN).status(brief, 30_000).state()).isEqualTo(State.SUCCEEDED);
      assertThat(two.rest(TOKEN).send("GET /v1/queries/" + brief + "/result").body())
          .isEqualTo(scans.brief().result());
      String orphan = lengthy;
      eventually(
          "the orphan is taken over",
          () -> two.rest(TOKEN).status(orphan, 0).state() != State.QUEUED);
      assertThat(
              two.rest(TOKEN).json(QueryStatus.class, "DELETE /v1/queries/" + orphan, "").state())
          .isIn(State.CANCELLED, State.SUCCEEDED);
    } finally {
      one = replica("one", "catalog", "live");
    }
  }

  @Test
  void anOutageOfEitherServerGivesCleanErrorsAndPasses() throws Exception {
    for (Relay server : List.of(s3, postgres)) {
      one.load("kept", "x\n1\n2\n");
      server.cut();
      try {
        for (Runnable call :
            List.<Runnable>of(
                () -> total(one.client, "kept"),
                () ->
                    one.client.loadPublic(
                        "kept", oneRow(), LoadOptions.DEFAULT.mode(LoadMode.APPEND)))) {
          assertThatThrownBy(call::run)
              .hasMessageContaining("Every table is whole")
              .hasMessageNotContaining("127.0.0.1")
              .isInstanceOfSatisfying(
                  TacitException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE));
        }
        // The last probe's result is kept for a moment.
        eventually(
            "it is not ready",
            () -> one.rest(null).send("GET /actuator/health/readiness").statusCode() == 503);
        assertThat(one.rest(null).send("GET /actuator/health/liveness").statusCode())
            .isEqualTo(200);
      } finally {
        server.mend();
      }
      for (LiveService replica : List.of(one, two)) {
        eventually(
            "it is ready again",
            () ->
                replica.rest(null).send("GET /actuator/health/readiness").statusCode() == 200
                    && catchThrowable(() -> total(replica.client, "kept")) == null);
        assertThat(total(replica.client, "kept")).isEqualTo("[[2, 3]]");
      }
    }
  }

  private static Path oneRow() {
    try {
      return one.file("x\n5\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The steps of docs/operations.md. */
  @Test
  void aBackupRestoresElsewhere() throws Exception {
    String token = one.token("saved", AccessRole.WRITER);
    try (TacitClient client = one.connect(token);
        S3Client bucket = servers.s3Client()) {
      client.loadPublic("p", one.file("x\n1\n2\n"));
      client.loadEncrypted("q", one.file("x\n3\n4\n"), LoadOptions.DEFAULT.depth(2));
      servers.tools("pg_dump --format=custom --file=catalog.dump catalog");
      servers.tools("createdb restored; pg_restore --no-owner --dbname=restored catalog.dump");
      assertThatThrownBy(() -> replica("three", "restored", "copy"))
          .hasMessageContaining("not the one that holds them");
      for (String key : objects("live/")) {
        if (key.contains("/tables/") || key.contains("_catalogs/")) {
          bucket.copyObject(
              copy ->
                  copy.sourceBucket("tacit")
                      .sourceKey(key)
                      .destinationBucket("tacit")
                      .destinationKey(key.replaceFirst("live", "copy")));
        }
      }
      client.drop("p");
      client.execute("DELETE FROM q WHERE x = 3");
    }
    try (LiveService restored = replica("three", "restored", "copy");
        TacitClient client = restored.connect(token)) {
      for (String table : List.of("p", "q")) {
        assertThatThrownBy(() -> total(client, table)).hasMessageContaining("tacit trust " + table);
        client.trust(table);
      }
      assertThat(total(client, "p")).isEqualTo("[[2, 3]]");
      assertThat(total(client, "q")).isEqualTo("[[2, 7]]");
    }
  }

  @Test
  void aLinkedTableFollowsItsSource() throws Exception {
    servers.sql(
        "shop",
        """
        CREATE TABLE "Or.der""s" (x int, "a/b" numeric, f float8, t text, d date, z timestamptz, b bool, c char(3));
        INSERT INTO "Or.der""s" VALUES (1, 1.125, 0.1, E'say "hi",\\r\\nthere', '2024-02-29', '2024-01-01 12:00+02', true, 'a'),
          (2, 12345678901234567890.5, 1e-5, '', NULL, NULL, false, NULL), (3, NULL, NULL, '\\N', NULL, NULL, NULL, NULL), (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL)\
        """);
    String relation = "\"Or.der\"\"s\"";
    TacitAdmin admin = one.admin(TOKEN);
    long version = admin.link("orders", new Link("shop", relation, 0)).table().version();
    assertThat(Answers.rows(two.client.query("SELECT * FROM orders WHERE x > 0 ORDER BY x")))
        .hasToString(
            "[[1, 1.125, 0.1, say \"hi\",\r\n"
                + "there, 2024-02-29, 2024-01-01T10:00Z, true, a  ], [2, 12345678901234567890.500,"
                + " 1.0E-5, , null, null, false, null], [3, null, null, \\N, null, null, null,"
                + " null], [4, null, null, null, null, null, null, null]]");
    servers.sql(
        "shop",
        """
        CREATE TABLE kinds AS SELECT 1::int2 s, 0.1::real r, 'x'::varchar(2) w, time '1:02' h,
          interval '-1 mon 36 h' v, md5('')::uuid u, 'a'::bytea b, '{"b":1,"a":2}'::jsonb j\
        """);
    assertThat(admin.link("kinds", new Link("shop", "kinds", 0)).table().columns())
        .extracting(column -> column.type().toString())
        .containsExactly(
            "SMALLINT", "REAL", "VARCHAR(2)", "TIME", "INTERVAL", "UUID", "BYTEA", "JSONB");
    assertThat(
            Answers.rows(
                two.client.query("SELECT r, h + v, b::text, j FROM kinds WHERE r = '0.1'")))
        .hasToString("[[0.1, 13:02, \\x61, {\"a\": 2, \"b\": 1}]]");
    assertThat(admin.refresh("orders").table().version())
        .as("the same rows keep their cubes")
        .isEqualTo(version);
    assertThatThrownBy(
            () ->
                one.client.loadPublic(
                    "orders",
                    one.file("x,a/b,f,t,d,z,b,c\n9,,,,,,,\n"),
                    LoadOptions.DEFAULT.mode(LoadMode.APPEND)))
        .hasMessageContaining("is linked");

    admin.link("orders", new Link("shop", relation, 1));
    servers.sql("shop", "DELETE FROM " + relation + " WHERE x > 1");
    eventually(
        "the change arrives",
        () ->
            two.client.tables().stream()
                .anyMatch(table -> table.name().equals("orders") && table.rows() == 1));
    assertThat(total(two.client, "orders")).isEqualTo("[[1, 1]]");

    servers.sql("shop", "UPDATE " + relation + " SET f = 'NaN'");
    assertThatThrownBy(() -> admin.refresh("orders")).hasMessageContaining("NaN");
    assertThat(total(two.client, "orders")).isEqualTo("[[1, 1]]");
    servers.sql("catalog", "UPDATE stored_tables SET checked = 0 WHERE lookup_name = 'orders'");
    assertThatThrownBy(() -> total(two.client, "orders")).hasMessageContaining("--refresh");
    one.client.drop("orders");

    for (String wrong : List.of("nothing", "pg_class; DROP TABLE x", "")) {
      assertThatThrownBy(() -> admin.link("other", new Link("shop", wrong, 0)))
          .hasMessageContaining("Cannot read the source");
    }
    assertThatThrownBy(
            () ->
                one.admin(one.token("stranger", AccessRole.ADMIN))
                    .link("orders", new Link("shop", relation, 0)))
        .hasMessageContaining("no source of that name");
  }

  /** Each rewrite is committed while the refresh waits for its lock. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plain   | t | | TRUNCATE t; INSERT INTO t VALUES (2), (3.25)
          retyped | t | INSERT INTO t VALUES (4.25) | ALTER TABLE t ALTER x TYPE numeric(9, 2)
          renamed | t | CREATE TABLE u (x numeric) | INSERT INTO u VALUES (2), (3.25); DROP TABLE t; ALTER TABLE u RENAME TO t
          viewed  | v | CREATE VIEW v AS TABLE t | TRUNCATE t; INSERT INTO t VALUES (2), (3.25)
          parted  | p | CREATE TABLE p (x numeric) PARTITION BY RANGE (x); ALTER TABLE p ATTACH PARTITION t DEFAULT | TRUNCATE t; INSERT INTO t VALUES (2), (3.25)
          stored  | m | CREATE MATERIALIZED VIEW m AS TABLE t | INSERT INTO t VALUES (4.25); REFRESH MATERIALIZED VIEW m
          called  | v | CREATE FUNCTION f() RETURNS SETOF numeric STABLE LANGUAGE plpgsql AS $$BEGIN RETURN QUERY TABLE called.t; END$$; CREATE VIEW v AS SELECT f() AS x | TRUNCATE t; INSERT INTO t VALUES (2), (3.25)
          """)
  void aRefreshBesideARewriteOfItsSourceGetsTheNewRows(
      String schema, String relation, String setup, String rewrite) throws Exception {
    TacitAdmin admin = one.admin(TOKEN);
    try (Connection source =
            DriverManager.getConnection(servers.url("shop"), Servers.USER, Servers.PASSWORD);
        Statement writer = source.createStatement()) {
      writer.execute("CREATE SCHEMA %1$s; SET search_path = %1$s".formatted(schema));
      writer.execute("CREATE TABLE t AS SELECT 1::numeric AS x;" + Objects.toString(setup, ""));
      admin.link(schema, new Link("shop", schema + "." + relation, 0));

      source.setAutoCommit(false);
      writer.execute(rewrite);
      CompletableFuture<?> refresh = CompletableFuture.runAsync(() -> admin.refresh(schema));
      eventually(
          "the refresh waits for a lock",
          () -> writer.executeQuery("SELECT FROM pg_locks WHERE NOT granted").next());
      source.commit();
      refresh.join();
    }
    assertThat(total(one.client, schema)).isEqualTo("[[2, 5.25]]");
    one.client.drop(schema);
  }

  @Test
  void aSourceValueThatTacitDoesNotStoreIsRefusedByItsColumn() throws Exception {
    TacitAdmin admin = one.admin(TOKEN);
    for (String value :
        List.of(
            "date '0044-03-15 BC'",
            "timestamp '0044-03-15 12:00 BC'",
            "timestamptz '0001-01-01 00:30+01'",
            "date '10000-01-01'",
            "date 'infinity'",
            "timestamp '-infinity'",
            "numeric 'Infinity'",
            "numeric 'NaN'")) {
      servers.sql("shop", "DROP VIEW IF EXISTS odd; CREATE VIEW odd AS SELECT " + value + " AS v");
      assertThatThrownBy(() -> admin.link("odd", new Link("shop", "odd", 0)), value)
          .hasMessageContaining("Column v of the source");
    }
    servers.sql(
        "shop",
        "CREATE VIEW ends AS SELECT date '0001-01-01' AS d, timestamp '9999-12-31 23:59:59.999999'"
            + " AS t, -0.5 AS x; CREATE VIEW nothing_yet AS TABLE ends LIMIT 0");
    admin.link("ends", new Link("shop", "ends", 0));
    assertThat(Answers.rows(one.client.query("SELECT * FROM ends WHERE x < 0")))
        .hasToString("[[0001-01-01, 9999-12-31T23:59:59.999999, -0.5]]");
    assertThat(admin.link("ends", new Link("shop", "nothing_yet", 0)).table().rows()).isZero();
    one.client.drop("ends");
  }
}
