package dev.tacit.distribution.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables, keys and queries over time: changes, restarts, concurrency and cancellation. */
class LifecycleTest {
  private static final String TOTAL = "SELECT COUNT(*), SUM(x) FROM t WHERE x > 0";

  @TempDir Path directory;

  private static String total(TacitClient client) {
    return Answers.rows(client.query(TOTAL)).toString();
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void aClientWithCachedPlansSeesEveryChange() throws IOException {
    try (LiveService live = new LiveService(directory);
        TacitClient analyst = live.connect(live.service.uri())) {
      assertThatThrownBy(() -> total(analyst)).hasMessageContaining("no tables yet");
      live.client.loadPublic("t", live.file("x,code\n1,007\n2,8\n"));
      assertThat(total(analyst)).isEqualTo("[[2, 3]]");

      LoadOptions append = LoadOptions.DEFAULT.mode(LoadMode.APPEND).batchId("b1");
      Path wider = live.file("code,x\n9,1000000.25\n9,\n");
      assertThat(live.client.loadPublic("T", wider, append).applied()).isTrue();
      assertThat(live.client.loadPublic("t", wider, append).applied()).isFalse();
      assertThat(total(analyst)).isEqualTo("[[3, 1000003.25]]");
      assertThat(Answers.rows(analyst.query("SELECT COUNT(*), COUNT(x), MIN(code) FROM t")))
          .containsExactly(List.of(4L, 3L, "007"));

      assertThatThrownBy(() -> live.client.loadPublic("t", wider)).hasMessageContaining("--append");
      assertThatThrownBy(
              () ->
                  live.client.loadPublic(
                      "t", live.file("x,code\n5,a\nfive,b\n"), append.batchId("b2")))
          .hasMessageContaining("3")
          .hasMessageContaining("x");
      assertThatThrownBy(() -> live.client.loadPublic("u", live.file("x,y\n1,2\n3\n")))
          .hasMessageContaining("3");
      assertThat(live.client.tables()).extracting(TableInfo::name).containsExactly("t");
      assertThat(total(analyst)).isEqualTo("[[3, 1000003.25]]");

      live.load("t", "x\n7\n");
      assertThat(total(analyst)).isEqualTo("[[1, 7]]");
      live.client.drop("t");
      assertThatThrownBy(() -> total(analyst)).hasMessageContaining("not found");
      assertThat(files(live.settings.dataDirectory()))
          .noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  @Test
  void tablesKeysAndTheTokenSurviveARestart() throws IOException {
    int port;
    TacitClient analyst;
    Path orphan = directory.resolve("service/blobs/.drafts/killed-load");
    try (LiveService live = new LiveService(directory)) {
      live.load("t", "x\n1\n2\n");
      port = live.service.uri().getPort();
      analyst = live.connect(live.service.uri());
      assertThat(total(analyst)).isEqualTo("[[2, 3]]");
      assertThatThrownBy(() -> TacitService.start(live.settings))
          .hasMessageContaining("Another service");
      assertThatThrownBy(
              () ->
                  TacitService.start(
                      ServiceSettings.local(directory.resolve("other")).withPort(port)))
          .hasMessageContaining("--port");
      for (Path secret :
          Stream.concat(files(live.home()).stream(), Stream.of(live.settings.tokenFile()))
              .toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
            .isEqualTo("rw-------");
      }
      Files.writeString(orphan, "half a file");
    }
    assertThatThrownBy(() -> total(analyst)).hasMessageContaining("tacit serve");
    try (analyst;
        LiveService live = new LiveService(directory, settings -> settings.withPort(port))) {
      assertThat(orphan).doesNotExist();
      QueryResult again = analyst.query(TOTAL);
      assertThat(Answers.rows(again)).hasToString("[[2, 3]]");
      assertThat(again.stats().bytesSent())
          .as("two tries of the round, and no key")
          .isLessThan(2 * analyst.query(TOTAL).stats().bytesSent() + 1000);
      assertThat(total(live.client)).isEqualTo("[[2, 3]]");
    }
  }

  @Test
  void aKeyThatTheServiceLostOrDamagedIsUploadedAgain() throws IOException {
    try (LiveService live = new LiveService(directory)) {
      live.load("t", "x\n1\n");
      total(live.client);
    }
    Files.writeString(files(directory.resolve("service/blobs/default/keys")).get(0), "damaged");
    try (LiveService live = new LiveService(directory)) {
      assertThat(total(live.client)).isEqualTo("[[1, 1]]");
    }
  }

  @Test
  void concurrentQueriesEachGetTheirOwnAnswer() throws IOException {
    try (LiveService live = new LiveService(directory)) {
      live.load(
          "t",
          IntStream.rangeClosed(1, 100)
              .mapToObj(Integer::toString)
              .collect(Collectors.joining("\n", "x\n", "\n")));
      List<RunningQuery> queries =
          IntStream.range(0, 16)
              .mapToObj(i -> live.client.queryAsync("SELECT COUNT(*) FROM t WHERE x <= ?", i))
              .toList();
      assertThat(queries.stream().map(query -> query.join().rows().get(0).get("count", Long.class)))
          .containsExactlyElementsOf(LongStream.range(0, 16).boxed().toList());
      assertThat(queries).allMatch(query -> query.progress() == 1);
    }
  }

  @Test
  void cancellingAQueryStopsItOnTheService() throws Exception {
    try (LiveService live = new LiveService(directory);
        WireRecorder wire = new WireRecorder(live.service.uri())) {
      live.load(
          "t",
          new Random(4)
              .longs(100_000, 0, 1L << 40)
              .mapToObj(Long::toString)
              .collect(Collectors.joining("\n", "x\n", "\n")));
      wire.waitMillis = 20;
      try (TacitClient client = live.connect(wire.uri())) {
        RunningQuery query =
            client.queryAsync("SELECT SUM(x) FROM t WHERE x BETWEEN 5 AND 500000000000");
        while (query.progress() == 0 && !query.isDone()) {
          Thread.sleep(10);
        }
        assertThat(query.cancel(true)).isTrue();
        assertThatThrownBy(query::join).isInstanceOf(CancellationException.class);
        Exchange cancel = null;
        for (int i = 0; i < 3000 && cancel == null; i++) {
          Thread.sleep(10);
          cancel =
              wire.drain().stream()
                  .filter(e -> e.line().startsWith("DELETE"))
                  .findFirst()
                  .orElse(null);
        }
        assertThat(cancel.response()).contains("CANCELLED").doesNotContain("\"progress\":1");
      }
      assertThat(live.client.query("SELECT COUNT(*) FROM t").rows().get(0).get(0))
          .isEqualTo(100_000L);
    }
  }
}
