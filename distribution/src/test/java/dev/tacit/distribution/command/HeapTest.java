package dev.tacit.distribution.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads of long texts, by a client whose heap is small. */
class HeapTest {
  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  /** Rows of 100 KB, with that many distinct texts. */
  private static String load(int rows, int distinct, String planes) throws Exception {
    Path file = directory.resolve("texts.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("body\n");
      for (int row = 0; row < rows; row++) {
        out.write("x".repeat(100_000) + row % distinct + "\n");
      }
    }
    return Application.java(
        live,
        directory,
        "-Xmx64m",
        Main.class.getName(),
        "load",
        "--encrypted",
        "--depth=1",
        planes,
        "t" + distinct,
        file.toString());
  }

  @Test
  void repeatedTextsNeedNoRoomForEachRow() throws Exception {
    assertThat(load(650, 2, "--filter=body")).contains("Loaded 650 rows");
  }

  @Test
  void textsWithoutPlanesNeedNoRoomForAChunk() throws Exception {
    assertThat(load(650, 650, "--no-planes")).contains("Loaded 650 rows");
  }

  @Test
  void tooMuchDistinctTextIsRefusedWithTheLimit() throws Exception {
    assertThat(load(400, 400, "--filter=body"))
        .contains("LIMIT_EXCEEDED", "half of Java's heap", "no role", "-Xmx")
        .doesNotContain("OutOfMemoryError");
  }

  @Test
  void workThatRunsOutOfMemoryNamesTheHeap() throws IOException {
    ChangeListener starved =
        new ChangeListener() {
          @Override
          public void planned(ChangeEstimate estimate) {
            throw new OutOfMemoryError();
          }
        };
    Path file = live.file("n\n1\n");
    assertThatThrownBy(
            () ->
                live.client.loadEncrypted(
                    "t", file, LoadOptions.DEFAULT.dryRun().listener(starved)))
        .isInstanceOf(TacitException.class)
        .hasMessageContaining("MB of Java's heap");
  }
}
