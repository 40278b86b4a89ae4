package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Encrypted tables over time: other machines, damage, failed loads, and many changes. */
class EncryptedLifecycleTest {
  private static final String TOTAL = "SELECT COUNT(*), SUM(x) FROM t WHERE x > 0";
  private static final LoadOptions SHALLOW = LoadOptions.DEFAULT.depth(3);
  private static final String CSV = "x,name\n1,ann\n2,bob\n-4,ann\n";

  @TempDir Path directory;

  private LiveService live;

  @BeforeEach
  void start() throws IOException {
    live = LiveService.withoutReads(directory);
  }

  @AfterEach
  void stop() {
    live.close();
  }

  private static String total(TacitClient client) {
    return Answers.rows(client.query(TOTAL)).toString();
  }

  private static void assertRefused(ErrorCode code, String text, Runnable work) {
    TacitException refusal = catchThrowableOfType(TacitException.class, work::run);
    assertThat(refusal).hasMessageContaining(text).extracting(TacitException::code).isEqualTo(code);
  }

  private long storedBytes() throws IOException {
    return live.tableFiles().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  @Test
  void theKeyFileIsAllThatAnotherMachineNeeds() throws IOException {
    live.client.loadEncrypted("t", live.file(CSV), SHALLOW);
    live.close();
    live = LiveService.withoutReads(directory);
    Path key = live.tableKey();
    String id = live.client.tables().get(0).encryption().keyId();
    Path home = directory.resolve("elsewhere");
    Path copy = home.resolve("keys").resolve(key.getFileName());
    try (TacitClient stranger = TacitClient.connect(live.service.uri(), live.token, home)) {
      assertRefused(
          ErrorCode.WRONG_KEY,
          "is encrypted under key " + id + ", and there is no " + copy,
          () -> total(stranger));
      assertRefused(ErrorCode.WRONG_KEY, id, () -> stranger.execute("DELETE FROM t"));
      stranger.loadEncrypted("theirs", live.file(CSV), Loads.NO_PLANES);
      Files.copy(
          home.resolve(
              "keys/table-n14-128-" + stranger.tables().get(1).encryption().keyId() + ".key"),
          copy);
      assertRefused(ErrorCode.WRONG_KEY, copy + " holds key", () -> total(stranger));
    }
    Files.copy(key, copy, StandardCopyOption.REPLACE_EXISTING);
    try (TacitClient owner = TacitClient.connect(live.service.uri(), live.token, home)) {
      owner.execute("INSERT INTO t VALUES (?, ?)", 7, "cy");
      assertThat(total(owner)).isEqualTo("[[3, 10]]");
    }
    assertThat(total(live.client)).isEqualTo("[[3, 10]]");
  }

  @Test
  void damageToAnyBlobIsNamed() throws IOException {
    live.client.loadEncrypted("t", live.file(CSV), SHALLOW);
    Manifest manifest = live.manifest("t");
    Map<String, String> users = new LinkedHashMap<>();
    Stream.concat(manifest.chunks().get(0).stream(), manifest.dictionaries().values().stream())
        .forEach(id -> users.put(id, TOTAL + " AND name = 'ann'"));
    manifest.files().forEach(files -> users.put(files.cells().parts().get(0).id(), "VACUUM t"));
    users.put(manifest.file(new FileName(0, 0)).parts().get(0).id(), "SELECT x FROM t WHERE x = 1");
    users.put(
        manifest.file(new FileName(1, 0)).parts().get(0).id(),
        "SELECT x FROM t WHERE name = 'bob'");
    List<String> ids = List.copyOf(users.keySet());
    assertThat(ids.stream().map(live::blob)).containsExactlyInAnyOrderElementsOf(live.tableFiles());
    for (String id : ids) {
      Path file = live.blob(id);
      byte[] good = Files.readAllBytes(file);
      byte[] flipped = good.clone();
      IntStream.iterate(Math.min(100, good.length / 2), at -> at < good.length, at -> at + 50_000)
          .forEach(at -> flipped[at] ^= 1);
      for (byte[] bad :
          Arrays.asList(
              flipped,
              Arrays.copyOf(good, Math.min(90, good.length - 1)),
              Files.readAllBytes(live.blob(ids.get(id.equals(ids.get(0)) ? 1 : 0))),
              null)) {
        if (bad == null) {
          Files.delete(file);
        } else {
          Files.write(file, bad);
        }
        try (TacitClient client = live.connect(live.service.uri())) {
          assertRefused(
              ErrorCode.DAMAGED_CHUNK,
              "(blob " + id + ") is damaged",
              () -> client.execute(users.get(id)));
        }
      }
      Files.write(file, good);
    }
    assertThat(total(live.client)).isEqualTo("[[2, 3]]");
  }

  @Test
  void aChangeThatLosesItsConnectionAtAnyRequestIsWholeOrAbsent() throws IOException {
    live.client.loadEncrypted("t", live.file(CSV), SHALLOW);
    Path more = live.file("x,name\n9,cy\n");
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      int cuts = 0;
      while (live.client.tables().get(0).rows() == 3) {
        assertThat(total(live.client)).isEqualTo("[[2, 3]]");
        wire.requestsLeft.set(cuts++);
        TacitException failure =
            catchThrowableOfType(
                TacitException.class,
                () -> client.loadEncrypted("t", more, LoadOptions.DEFAULT.mode(LoadMode.APPEND)));
        assertThat(failure == null).isEqualTo(live.client.tables().get(0).rows() == 4);
      }
      assertThat(cuts).isGreaterThan(8);
    }
    assertThat(total(live.client)).isEqualTo("[[3, 12]]");
  }

  @Test
  void aFailedOrRepeatedLoadLeavesNothing() throws IOException {
    live.client.loadEncrypted("t", live.file(CSV), SHALLOW.batchId("first"));
    List<Path> before = live.tableFiles();
    Path file = live.file(CSV);
    assertThat(
            live.client
                .loadEncrypted("t", file, SHALLOW.mode(LoadMode.APPEND).batchId("first"))
                .applied())
        .isFalse();
    assertThat(
            live.client.loadEncrypted("t", file, SHALLOW.mode(LoadMode.APPEND).dryRun()).applied())
        .isFalse();
    assertRefused(ErrorCode.TABLE_EXISTS, "--replace", () -> live.client.loadEncrypted("t", file));
    assertRefused(
        ErrorCode.BAD_REQUEST,
        "is encrypted",
        () -> live.client.loadPublic("t", file, LoadOptions.DEFAULT.mode(LoadMode.APPEND)));
    assertRefused(
        ErrorCode.BAD_REQUEST,
        "ALTER TABLE",
        () ->
            live.client.loadEncrypted(
                "t", file, LoadOptions.DEFAULT.mode(LoadMode.APPEND).depth(5)));
    assertRefused(
        ErrorCode.BAD_REQUEST,
        "from 1 to 13",
        () -> live.client.loadEncrypted("u", file, LoadOptions.DEFAULT.depth(14)));
    ChangeListener failing =
        new ChangeListener() {
          @Override
          public void uploaded(long bytes) {
            throw new IllegalStateException("stop here");
          }
        };
    assertThatThrownBy(
            () ->
                live.client.loadEncrypted(
                    "t", file, SHALLOW.mode(LoadMode.REPLACE).listener(failing)))
        .hasMessage("stop here");
    assertThat(live.tableFiles()).isEqualTo(before);
    assertThat(total(live.client)).isEqualTo("[[2, 3]]");
    live.client.execute("DROP TABLE t");
    assertThat(live.tableFiles()).isEmpty();
  }

  @Test
  void anOldCatalogDoesNotCostTheNewerFiles() throws IOException {
    live.client.loadEncrypted("t", live.file(CSV), Loads.NO_PLANES);
    Path catalog = live.settings.dataDirectory().resolve("catalog.db");
    live.close();
    Path old = Files.copy(catalog, directory.resolve("old"));
    live = new LiveService(directory);
    live.client.execute("DELETE FROM t WHERE x = 1");
    List<Path> files = live.tableFiles();
    live.close();
    Files.copy(old, catalog, StandardCopyOption.REPLACE_EXISTING);
    live = new LiveService(directory);
    assertThat(live.tableFiles()).isEqualTo(files);
  }

  @Test
  void aQueryOfSeveralRoundsSeesOneVersion() throws IOException {
    live.client.loadEncrypted("t", live.file("x\n5\n3000\n"), Loads.roles("x", "x"));
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      AtomicInteger updates = new AtomicInteger();
      wire.before =
          line -> {
            if (line.contains("/scans")) {
              live.client.execute("UPDATE t SET x = x * 3");
              updates.incrementAndGet();
            }
          };
      assertThat(Answers.rows(client.query("SELECT SUM(x), MAX(x) FROM t")))
          .hasToString("[[3005, 3000]]");
      assertThat(updates).hasValue(3);
    }
    assertThat(total(live.client)).isEqualTo("[[2, 81135]]");
    assertThat(live.tableFiles()).hasSameSizeAs(live.manifest("t").blobs());
  }

  @Test
  void concurrentChangesAreAllKept() {
    live.client.execute("CREATE TABLE t (x INT RANGE 0 TO 9, k TEXT DOMAIN keys) WITH (depth = 3)");
    live.client.execute("CREATE TABLE u (x INT RANGE 0 TO 9, k TEXT DOMAIN keys) WITH (depth = 3)");
    List<TacitClient> clients =
        Stream.generate(() -> live.connect(live.service.uri())).limit(4).toList();
    IntStream.range(0, 4)
        .mapToObj(
            i ->
                clients
                    .get(i)
                    .executeAsync(
                        ChangeListener.NONE,
                        "INSERT INTO " + "tu".charAt(i % 2) + " VALUES (?, ?)",
                        i + 1,
                        "key" + i / 2))
        .toList()
        .forEach(RunningQuery::join);
    clients.forEach(TacitClient::close);
    assertThat(
            Answers.rows(
                live.client.query(
                    "SELECT t.k, SUM(t.x), SUM(u.x) FROM t JOIN u ON t.k = u.k GROUP BY 1 ORDER BY"
                        + " 1")))
        .hasToString("[[key0, 1, 2], [key1, 3, 4]]");
  }

  @Test
  void manyAppendsAndDeletesKeepAnswersDepthAndSize() throws Exception {
    int changes = 10 * Integer.getInteger("tacit.rounds", 1);
    Random random = new Random(6);
    Path all = directory.resolve("all.csv");
    LoadOptions roles = Loads.roles("name,sold", "amount");
    try (PlainDatabase reference = new PlainDatabase()) {
      reference.execute("CREATE TABLE t (name VARCHAR, sold DATE, amount BIGINT)");
      for (int batch = 0; batch <= changes; batch++) {
        int number = batch;
        Path file =
            live.file(
                IntStream.range(0, 5)
                    .mapToObj(
                        i ->
                            "name"
                                + (number + i % 2)
                                + ","
                                + LocalDate.of(2024, 1, 1).plusDays(9L * number + i)
                                + ","
                                + random.nextInt(500))
                    .collect(Collectors.joining("\n", "name,sold,amount\n", "\n")));
        reference.execute("COPY t FROM " + SqlWriter.quote(file.toString()) + " (HEADER)");
        live.client.loadEncrypted(
            "t", file, roles.mode(batch == 0 ? LoadMode.CREATE : LoadMode.APPEND));
      }
      for (int i = 0; i < changes; i++) {
        String delete =
            "DELETE FROM t WHERE name = 'name" + i + "' AND amount < " + random.nextInt(500);
        assertThat(live.client.execute(delete).rows().get(0).get("rows"))
            .isEqualTo(reference.update(delete));
      }
      String sql =
          "SELECT name, COUNT(*), SUM(amount) FROM t WHERE sold BETWEEN '2024-01-05' AND"
              + " '2024-09-20' AND name < 'name7' GROUP BY name ORDER BY name";
      assertThat(PlainDatabase.matches(reference.query(sql), live.client.query(sql))).isTrue();
      long changed = storedBytes();
      int depth = live.client.explain(sql).steps().get(0).rounds().get(0).depth();
      assertThat(live.client.tables().get(0).encryption().depth())
          .isEqualTo(TableRings.DEFAULT_DEPTH);

      reference.execute("COPY t TO " + SqlWriter.quote(all.toString()));
      live.client.loadEncrypted("t", all, roles.mode(LoadMode.REPLACE));
      assertThat(changed).isLessThanOrEqualTo(2 * storedBytes());
      assertThat(live.client.explain(sql).steps().get(0).rounds().get(0).depth()).isEqualTo(depth);
    }
  }

  @Test
  void theRemedyOfARefusalMakesTheQueryRun() throws IOException {
    live.client.loadEncrypted(
        "t",
        live.file("x,y,z\n1,0.5,1\n200000,300000.25,2\n7,3.5,4\n"),
        LoadOptions.DEFAULT.depth(2).role(Role.FILTER, List.of("x")));
    String sql = "SELECT SUM(z) FROM t WHERE x > y";
    int remedies = 0;
    for (TacitException refusal;
        (refusal = catchThrowableOfType(TacitException.class, () -> live.client.explain(sql)))
            != null;
        remedies++) {
      assertThat(refusal).hasMessageContaining("Run: ");
      Arrays.stream(refusal.getMessage().split("Run: ", 2)[1].split("; ", -1))
          .forEach(live.client::execute);
    }
    assertThat(remedies).isEqualTo(4);
    assertThat(Answers.rows(live.client.query(sql))).hasToString("[[5]]");
  }
}
