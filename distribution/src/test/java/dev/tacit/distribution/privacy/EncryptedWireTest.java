package dev.tacit.distribution.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the service gets of an encrypted table: its shape, and nothing of its values or of a
 * constant.
 */
class EncryptedWireTest {
  private static final String QUERY =
      "SELECT name, COUNT(*), SUM(CASE WHEN sold < ? THEN amount END), MAX(amount) FROM t WHERE"
          + " name LIKE ? AND amount <> ? GROUP BY name";

  @TempDir Path directory;

  /** Five rows of one public shape, whatever the arguments. */
  private static String csv(String word, long base, int year, int step) {
    return IntStream.range(0, 5)
        .mapToObj(
            i ->
                word
                    + i * step % 4
                    + ","
                    + (base + 100L * (i * step % 5))
                    + ","
                    + year
                    + "-07-2"
                    + i * step % 5)
        .collect(Collectors.joining("\n", "name,amount,sold\n", "\n"));
  }

  /** The life of a table, as the requests and replies with their random parts blanked. */
  private static List<String> life(
      LiveService live,
      WireRecorder wire,
      List<WireRecorder.Exchange> raw,
      boolean lean,
      String csv,
      Object... secrets)
      throws IOException {
    try (TacitClient client = live.connect(wire.uri()).withMaxRead(lean ? 1 : 0)) {
      client.loadEncrypted(
          "t",
          live.file(csv),
          lean ? LoadOptions.DEFAULT : Loads.roles("name,amount,sold", "amount"));
      client.query(QUERY, secrets);
      client.execute(
          "UPDATE t SET amount = amount + 1, name = name WHERE sold < ? AND name LIKE ?",
          secrets[0],
          secrets[1]);
      client.execute("DELETE FROM t WHERE amount = ?", secrets[2]);
      client.loadEncrypted("t", live.file(csv), LoadOptions.DEFAULT.mode(LoadMode.APPEND));
      client.query("SELECT SUM(amount) FROM t WHERE name LIKE ?", secrets[1]);
    }
    List<WireRecorder.Exchange> exchanges = wire.drain();
    raw.addAll(exchanges);
    return Traffic.of(exchanges);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tablesOfOneShapeLookAlikeAndShowNoValue(boolean lean) throws IOException {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream err = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    List<WireRecorder.Exchange> raw = new ArrayList<>();
    List<String> stored = new ArrayList<>();
    try (LiveService live = new LiveService(directory);
        WireRecorder wire = new WireRecorder(live.service.uri())) {
      List<String> nothingMatches =
          life(live, wire, raw, lean, csv("other", -4096, 1871, 3), null, "", 1L << 60);
      live.client.drop("t");
      List<String> allMatch =
          life(
              live,
              wire,
              raw,
              lean,
              csv("hushhush", 7316420000L, 2031, 1),
              LocalDate.of(2031, 7, 23),
              "hushhush%",
              7316420101L);
      assertThat(allMatch).hasSizeGreaterThan(40).containsExactlyElementsOf(nothingMatches);
      assertThat(allMatch).anyMatch(line -> line.contains("ACCUMULATE"));
      try (Stream<Path> files = Files.walk(directory.resolve("service"))) {
        for (Path file :
            files.filter(Files::isRegularFile).filter(file -> !file.endsWith("lock")).toList()) {
          stored.add(Files.readString(file, StandardCharsets.ISO_8859_1));
        }
      }
    } finally {
      System.setErr(err);
    }
    List<String> secrets =
        List.of(
            "hushhush",
            "73164200",
            "73164201",
            "73164204",
            "2031-07-2",
            Values.ordinal(LocalDate.of(2031, 7, 20)).toPlainString(),
            new String(
                ByteBuffer.allocate(8).putLong(7316420100L).array(), StandardCharsets.ISO_8859_1),
            new String(
                ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(7316420100L).array(),
                StandardCharsets.ISO_8859_1));
    assertThat(stored).anyMatch(content -> content.contains("\"amount\""));
    Stream.of(
            stored.stream(),
            raw.stream().flatMap(e -> Stream.of(e.line(), e.request(), e.response())),
            Stream.of(log.toString(UTF_8)))
        .flatMap(seen -> seen)
        .forEach(seen -> assertThat(secrets).noneMatch(seen::contains));
  }

  @Test
  void aValueThatFailsIsReportedAfterTheSameRequests() throws IOException {
    InterpretedStore store = new InterpretedStore();
    store.load(
        "t",
        Files.writeString(directory.resolve("t.csv"), "x\n1\n5\n9\n"),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
    for (Consumer<Integer> statement :
        List.<Consumer<Integer>>of(
            n -> store.query("SELECT COUNT(*), MAX(x) FROM t WHERE 10 / (x - ?) > 0", n),
            n -> store.change("UPDATE t SET x = x + 0 / (x - ?)", n),
            n -> store.change("DELETE FROM t WHERE 0 / (x - ?) > 0", n))) {
      List<String> fine = new ArrayList<>();
      List<String> failed = new ArrayList<>();
      store.onRequest = fine::add;
      statement.accept(0);
      store.onRequest = failed::add;
      assertThatThrownBy(() -> statement.accept(5)).hasMessageContaining("Division by zero");
      assertThat(failed).hasSizeGreaterThan(2).isEqualTo(fine);
    }
    assertThat(Answers.rows(store.query("SELECT SUM(x) FROM t"))).hasToString("[[15]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "UPDATE t SET x = NULL WHERE x = ? | 1 | 2",
        "UPDATE t SET x = 99999 WHERE x = ? | 1 | 2",
        "UPDATE t SET s = 'new' WHERE x = ? | 1 | 2",
        "UPDATE t SET sorted = 'b' WHERE x = ? | 9 | 2",
        "DELETE FROM t WHERE x < ? | 99 | -99",
        "INSERT INTO t VALUES (1, 'a', ?) | a | z"
      })
  void aChangeShowsNeitherWhatItMatchedNorWhereItsTextSorts(String sql, String one, String other)
      throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("t.csv"), "x,s,sorted\n" + "1,a,k\n9,b,l\n9,b,m\n".repeat(20));
    List<List<String>> seen =
        Stream.of(one, other)
            .map(
                argument -> {
                  InterpretedStore store = new InterpretedStore();
                  store.load(
                      "t",
                      file,
                      FileOptions.DEFAULT,
                      LoadMode.CREATE,
                      Map.of(Role.SEARCH, List.of("sorted")));
                  // Uploads overlap the next fetch, so their order varies.
                  List<String> requests = new CopyOnWriteArrayList<>();
                  store.onRequest = requests::add;
                  store.change(sql, argument);
                  return requests;
                })
            .toList();
    assertThat(seen.get(0)).hasSizeGreaterThan(4).containsExactlyInAnyOrderElementsOf(seen.get(1));
  }

  @Test
  void aManifestThatTheServiceChangedIsRefused() throws IOException {
    InterpretedStore store = new InterpretedStore();
    store.load(
        "t",
        Files.writeString(directory.resolve("t.csv"), "x,s\n" + "1,a\n9,b\n".repeat(20)),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
    Manifest good = store.manifest("t");
    String json = new String(Json.write(good), UTF_8);
    for (List<String> edit :
        List.of(
            List.of("\"bits\":4", "\"bits\":3"),
            List.of("\"rows\":40", "\"rows\":39"),
            List.of("\"nullable\":false", "\"nullable\":true"),
            List.of("\"x\"", "\"y\""),
            List.of(good.chunks().get(0).get(0), good.chunks().get(1).get(0)),
            List.of("\"key\":false", "\"key\":true"),
            List.of("\"longest\":31", "\"longest\":15"),
            List.of("\"textBytes\":512", "\"textBytes\":768"),
            List.of(
                good.file(FileName.cells(0)).parts().get(0).id(),
                good.file(FileName.cells(2)).parts().get(0).id()),
            List.of("\"batches\":[]", "\"batches\":[\"b\"]"),
            List.of("\"sealed\":\"", "\"sealed\":\"AAAA"))) {
      assertThat(json).contains(edit.get(0));
      store.replace(
          "t",
          Json.read(
              json.replace(edit.get(0), edit.get(1)).getBytes(UTF_8),
              Manifest.class,
              ErrorCode.BAD_REPLY));
      assertThatThrownBy(() -> store.query("SELECT COUNT(*) FROM t"))
          .hasMessageContaining("The manifest of t is damaged");
    }
  }
}
