package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A sealed page that the service has changed is named, and never yields a row. */
class DamagedPagesTest {
  private static final String WANTED = "SELECT b FROM t WHERE a = 1040";
  private static final String ELSEWHERE = "SELECT b FROM t WHERE a = 1300";
  private static final String READ = "SELECT SUM(b) FROM t";

  @TempDir static Path directory;
  @AutoClose private static LiveService live;
  @AutoClose private static WireRecorder wire;

  /** A page that {@link #WANTED} needs. */
  private enum Target {
    CELLS(1, 2),
    INDEX(0, 1),
    ROOT(0, 13);

    final int column;
    final int page;

    Target(int column, int page) {
      this.column = column;
      this.page = page;
    }

    FileName file(int of) {
      return this == CELLS ? FileName.cells(of) : new FileName(of, 0);
    }
  }

  private enum Damage {
    FLIPPED,
    FROM_THE_PAGE_BEFORE,
    FROM_THE_OTHER_COLUMN,
    FROM_THE_OLDER_VERSION,
    CUT,
    MISSING
  }

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
  }

  static Stream<Arguments> cases() {
    return Arrays.stream(Target.values())
        .flatMap(target -> Arrays.stream(Damage.values()).map(how -> Arguments.of(target, how)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void itIsNamedAfterTheSameRequestsUntilItIsRestored(Target target, Damage how)
      throws IOException {
    FileName name = target.file(target.column);
    byte[] older =
        how == Damage.FROM_THE_OLDER_VERSION ? Files.readAllBytes(blob(load(7000), name)) : null;
    Manifest manifest = load(5000);
    Path file = blob(manifest, name);
    byte[] good = Files.readAllBytes(file);
    int size = PageLayout.of(manifest.shape(), name).pageBytes();
    int at = target.page * size;
    byte[] bad = good.clone();
    switch (how) {
      case FLIPPED -> bad[at] ^= 1;
      case FROM_THE_PAGE_BEFORE -> System.arraycopy(good, at - size, bad, at, size);
      case FROM_THE_OTHER_COLUMN ->
          System.arraycopy(
              Files.readAllBytes(blob(manifest, target.file(1 - target.column))),
              at,
              bad,
              at,
              size);
      case FROM_THE_OLDER_VERSION -> System.arraycopy(older, at, bad, at, size);
      case CUT, MISSING -> bad = Arrays.copyOf(good, at + 1);
    }
    Files.write(file, bad);
    if (how == Damage.MISSING) {
      Files.delete(file);
    }

    boolean onePage = how != Damage.CUT && how != Damage.MISSING;
    String named =
        "%s of %s (blob %s) is damaged"
            .formatted(
                onePage ? "Page " + target.page : "",
                target == Target.CELLS ? "t.b" : "the index of t.a",
                manifest.file(name).parts().get(0).id());
    assertThat(run(WANTED, "[[5040]]", named))
        .containsExactlyElementsOf(
            run(ELSEWHERE, "[[5300]]", onePage && target != Target.ROOT ? null : named));
    run(READ, "[[2079800]]", target == Target.CELLS ? named : null);

    Files.write(file, good);
    run(WANTED, "[[5040]]", null);
  }

  /** Both columns have pages of one size. */
  private static Manifest load(int firstOfB) throws IOException {
    live.client.loadEncrypted(
        "t",
        live.file(
            IntStream.range(0, 400)
                .mapToObj(i -> 1000 + i + "," + (firstOfB + i))
                .collect(Collectors.joining("\n", "a,b\n", "\n"))),
        Loads.NO_PLANES.mode(LoadMode.REPLACE));
    return live.manifest("t");
  }

  private static Path blob(Manifest manifest, FileName name) {
    return live.blob(manifest.file(name).parts().get(0).id());
  }

  /** Expects the answer, unless a refusal is given. Returns the traffic. */
  private static List<String> run(String sql, String answer, @Nullable String refusal) {
    wire.drain();
    try (TacitClient client = live.connect(wire.uri()).withMaxRead(sql.equals(READ) ? 1 : 0)) {
      if (refusal == null) {
        assertThat(Answers.rows(client.query(sql))).hasToString(answer);
      } else {
        assertThatThrownBy(() -> client.query(sql))
            .hasMessageContaining(refusal)
            .hasFieldOrPropertyWithValue("code", ErrorCode.DAMAGED_CHUNK);
      }
    }
    return Traffic.of(wire.drain());
  }
}
