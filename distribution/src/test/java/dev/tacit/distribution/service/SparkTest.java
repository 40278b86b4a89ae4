package dev.tacit.distribution.service;

import static dev.tacit.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tacit.distribution.LocalSpark;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Programs;
import dev.tacit.testkit.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Scans on a real Spark master, worker and two executor processes. The tests share them, in order.
 */
@EnabledIfSystemProperty(named = "tacit.servers", matches = "required")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkTest {
  private static final Path ROOT = Path.of(System.getProperty("tacit.root"));
  private static final int WAIT_SECONDS = 90;

  @TempDir static Path directory;
  private static LocalSpark spark;
  private static LiveService live;
  private static PlainDatabase reference;
  private static final Map<String, List<List<Object>>> IN_PROCESS = new LinkedHashMap<>();
  private static String q6;

  @BeforeAll
  static void start() throws Exception {
    spark = new LocalSpark(ROOT, directory.resolve("spark"));
    reference = new PlainDatabase();
    Path file = Tpch.generate("lineitem", 0.006, directory);
    Tpch.load("lineitem", file, reference);
    Map<String, String> queries = Tpch.queries(new Random(3));
    q6 = queries.get("Q6");
    try (LiveService alone = new LiveService(directory)) {
      alone.client.loadEncrypted("lineitem", file, Tpch.ENCRYPTED_LINEITEM);
      for (String sql : List.of(queries.get("Q1"), q6)) {
        QueryResult answer = alone.client.query(sql);
        Answers.check(reference, sql, answer);
        IN_PROCESS.put(sql, Answers.rows(answer));
      }
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    if (live != null) {
      live.close();
    }
    if (spark != null) {
      spark.close();
      reference.close();
    }
  }

  private static LiveService serve(Map<String, String> changes) throws IOException {
    return new LiveService(
        directory,
        settings ->
            settings
                .with(spark.variables(2))
                .with(changes)
                .withPlanner(PlannerOptions.DEFAULT.only(Strategy.SPARSE)));
  }

  @Test
  @Order(1)
  void sparkIsNotOnTheClassPath() {
    assertThatThrownBy(() -> Class.forName("org.apache.spark.SparkContext"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource({
    "MASTER, local[2]",
    "SECRET, short",
    "HOME, /nowhere",
    "PROPERTIES, /nowhere",
    "CORES, 0"
  })
  void aBadSettingStopsTheStart(String name, String value) {
    assertThatThrownBy(() -> serve(Map.of("TACIT_SPARK_" + name, value)))
        .hasMessageContaining("TACIT_SPARK_" + name + " is not usable");
  }

  @Test
  @Order(2)
  void withoutItsClusterALargeScanFailsClearlyAndASmallOneRuns() throws Exception {
    try (LiveService alone = serve(Map.of("TACIT_SPARK_WAIT_SECONDS", "1"))) {
      assertThatThrownBy(() -> alone.client.query(q6))
          .hasMessageContainingAll("within 1 s", "Try again")
          .extracting("code")
          .isEqualTo(ErrorCode.UNAVAILABLE);
      assertThat(alone.client.tables()).hasSize(1);
    }
    try (LiveService alone =
        serve(Map.of("TACIT_SPARK_WAIT_SECONDS", "1", "TACIT_SPARK_MIN_SECONDS", "1000"))) {
      assertThat(Answers.rows(alone.client.query(q6))).isEqualTo(IN_PROCESS.get(q6));
    }
  }

  @Test
  @Order(3)
  void twoExecutorsGiveTheInProcessAnswers() throws Exception {
    // It asks for more executors than the worker has cores for, and so cuts enough tasks for a
    // tree.
    live =
        serve(Map.of("TACIT_SPARK_WAIT_SECONDS", "" + WAIT_SECONDS, "TACIT_SPARK_EXECUTORS", "8"));
    // The query waits for a cluster that comes up after it.
    RunningQuery early = live.client.queryAsync(q6);
    spark.start(2);
    assertThat(Answers.rows(early.get())).isEqualTo(IN_PROCESS.get(q6));
    eventually(
        "both executors have joined",
        () -> logged("Successfully registered with driver").size() == 2);
    for (String sql : IN_PROCESS.keySet()) {
      int before = spark.finishedTasks();
      assertThat(Answers.rows(live.client.query(sql))).isEqualTo(IN_PROCESS.get(sql));
      assertThat(spark.finishedTasks()).isGreaterThanOrEqualTo(before + 2);
    }
    int before = spark.finishedTasks();
    String mostlyPacking = "SELECT l_quantity, COUNT(*) FROM lineitem GROUP BY 1 ORDER BY 1";
    Answers.check(reference, mostlyPacking, live.client.query(mostlyPacking));
    assertThat(spark.finishedTasks()).isEqualTo(before);
    assertThat(logged("Finished task")).hasSize(2);
    assertThat(logged("authentication enabled")).hasSize(2);
    assertThat(logged(spark.variables(2).get("TACIT_SPARK_SECRET"))).isEmpty();
  }

  @Test
  @Order(4)
  void aSparseScanOfAPublicTableRunsThereToo() throws Exception {
    live.client.loadPublic(
        "cells",
        Answers.table(
            reference,
            directory,
            "cells",
            "SELECT i % 13 AS a, i // 13 % 3 AS k, i % 1009 AS b, i % 97 AS c, i * 99991 AS x FROM"
                + " range(200000) r(i)"));
    int before = spark.finishedTasks();
    String sql =
        "SELECT k, COUNT(*), SUM(x) FROM cells WHERE a > 4 AND b < 700 AND c <> 5 GROUP BY k ORDER"
            + " BY k";
    Answers.check(reference, sql, live.client.query(sql));
    assertThat(spark.finishedTasks()).isGreaterThanOrEqualTo(before + 5);
  }

  @Test
  @Order(4)
  void aPreparedCubeRunsThereLikeAScan() throws Exception {
    live.client.loadEncrypted(
        "orders",
        Answers.table(
            reference,
            directory,
            "orders",
            "SELECT i * i % 1009 AS k, i * 7919 % 100003 AS a, i % 997 AS b, i * 99991 AS x FROM"
                + " range(60000) r(i)"),
        Loads.NO_PLANES);
    String sql = "SELECT k, SUM(x) FROM orders WHERE a > 4000 AND b < 700 GROUP BY k ORDER BY k";
    live.client.withMaxRead(0).prepare(sql);
    int before = spark.finishedTasks();
    QueryResult answer = live.client.query(sql);
    Answers.check(reference, sql, answer);
    assertThat(answer.stats().paths()).containsExactly("cube");
    assertThat(spark.finishedTasks()).isGreaterThanOrEqualTo(before + 2);
  }

  /** A stopped executor keeps its task, so the query is surely half done when it dies. */
  @Test
  @Order(5)
  void aCancelledQueryEndsAndAKilledExecutorCostsNothing() throws Exception {
    ProcessHandle victim = spark.executors().get(0);
    Programs.run(Map.of(), "sh", "-c", "kill -STOP " + victim.pid());
    RunningQuery query = live.client.queryAsync(q6);
    eventually("the other executor has done its part", () -> query.progress() > 0);
    RunningQuery cancelled = live.client.queryAsync(q6);
    eventually("the second query runs", () -> runningJobs() == 2);
    cancelled.cancel(true);
    eventually("the second query has stopped", () -> runningJobs() == 1);
    assertThat(query).isNotDone();
    victim.destroyForcibly();
    assertThat(Answers.rows(query.get())).isEqualTo(IN_PROCESS.get(q6));
  }

  @Test
  @Order(6)
  void aDamagedChunkIsNamed() throws Exception {
    Map<Path, Path> moved = new HashMap<>();
    for (Path file : live.tableFiles()) {
      if (file.toString().endsWith(".chunk") && Files.size(file) > 5_000_000) {
        moved.put(file, Files.move(file, directory.resolve(file.getFileName())));
      }
    }
    assertThatThrownBy(() -> live.client.query(q6))
        .hasMessageContaining("its file is missing")
        .extracting("code")
        .isEqualTo(ErrorCode.DAMAGED_CHUNK);
    for (Map.Entry<Path, Path> file : moved.entrySet()) {
      Files.move(file.getValue(), file.getKey());
    }
  }

  @Test
  @Order(7)
  void theServiceJoinsAClusterThatWasStartedAgain() throws Exception {
    spark.close();
    spark.start(2);
    assertThat(Answers.rows(live.client.query(q6))).isEqualTo(IN_PROCESS.get(q6));
  }

  @Test
  @Order(8)
  void executorsReadTheirChunksFromS3() throws Exception {
    live.close();
    live = null;
    Path own = Files.createDirectory(directory.resolve("bucket"));
    try (Servers servers = Servers.start(directory);
        LiveService onS3 =
            new LiveService(
                own,
                settings ->
                    settings
                        .with(spark.variables(1))
                        .with(Setting.SPARK_WAIT_SECONDS, WAIT_SECONDS)
                        .with(Setting.STORAGE, "s3://tacit/spark")
                        .with(
                            Setting.S3_ENDPOINT,
                            "http://" + servers.s3.getHostString() + ":" + servers.s3.getPort())
                        .with(Setting.S3_ACCESS_KEY, Servers.USER)
                        .with(Setting.S3_SECRET_KEY, Servers.PASSWORD))) {
      onS3.client.loadEncrypted(
          "t",
          Answers.table(reference, own, "t", "SELECT i % 4 AS x FROM range(20000) r(i)"),
          LoadOptions.DEFAULT.depth(3));
      int before = spark.finishedTasks();
      String sql = "SELECT SUM(x) FROM t WHERE x > 1";
      Answers.check(reference, sql, onS3.client.query(sql));
      assertThat(spark.finishedTasks()).isGreaterThan(before);
      assertThat(logged(Servers.PASSWORD)).isEmpty();
    }
  }

  /** The API server is a mock that starts no pod, so this checks what Spark asks of the image. */
  @Test
  @Order(9)
  void aKubernetesMasterIsAskedForPodsThatTheLauncherCanRun() throws Exception {
    List<String> pods = new CopyOnWriteArrayList<>();
    HttpServer api =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (body.contains("\"kind\":\"Pod\"")) {
              pods.add(body);
            }
            byte[] reply =
                (body.contains("\"metadata\"")
                        ? body
                        : "{\"apiVersion\":\"v1\",\"kind\":\"PodList\",\"metadata\":{},\"items\":[]}")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    api.start();
    Path properties =
        Files.writeString(
            directory.resolve("spark.properties"),
            """
            spark.kubernetes.container.image=tacit:test
            spark.kubernetes.executor.enableApiWatcher=false
            spark.kubernetes.authenticate.oauthToken=insecure-test-token
            """);
    try (LiveService alone =
        serve(
            Map.of(
                "TACIT_SPARK_MASTER",
                "k8s://http://127.0.0.1:" + api.getAddress().getPort(),
                "TACIT_SPARK_SECRET",
                "",
                "TACIT_SPARK_PROPERTIES",
                properties.toString()))) {
      RunningQuery query = alone.client.queryAsync(q6);
      eventually("a pod is asked for", () -> !pods.isEmpty() || query.isDone());
      query.cancel(true);
      List<String> read =
          Pattern.compile("\\$(SPARK_[A-Z_]+[A-Z])\\b")
              .matcher(Files.readString(ROOT.resolve("docker/spark")))
              .results()
              .map(variable -> '"' + variable.group(1) + '"')
              .toList();
      assertThat(read).hasSizeGreaterThan(5);
      assertThat(pods)
          .first()
          .asString()
          .contains(read)
          .contains(
              "tacit:test", "\"args\":[\"executor\"]", "_SPARK_AUTH_SECRET", "SPARK_JAVA_OPT_0");
    } finally {
      api.stop(0);
    }
  }

  private static int runningJobs() {
    return (int)
        Double.parseDouble(
            live.rest(live.token)
                .send("GET /actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith("tacit_jobs_running"))
                .findFirst()
                .orElseThrow()
                .replaceFirst(".* ", ""));
  }

  /** The executors' logs that have that text. */
  private static List<String> logged(String text) throws IOException {
    return spark.logs().stream().filter(log -> log.contains(text)).toList();
  }
}
