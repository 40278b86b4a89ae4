package dev.tacit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryFileTest {
  @TempDir Path home;
  private final StringWriter err = new StringWriter();

  private Optional<HistoryFile> open(String setting) {
    return HistoryFile.open(
        new Terminal(
            Reader.nullReader(),
            new PrintWriter(new StringWriter()),
            new PrintWriter(err),
            Map.of("TACIT_HOME", home.toString(), "TACIT_HISTORY", setting),
            true),
        true);
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void statementsAreKeptWithoutTheirConstantsInAPrivateFile() throws IOException {
    HistoryFile history = open("").orElseThrow();
    Files.setPosixFilePermissions(history.path, PosixFilePermissions.fromString("rw-r--r--"));
    history.add("INSERT INTO t\nVALUES ('it''s hush', -4711.5e1, TRUE); -- hush");
    history.add("SELECT E'a\\' hush';");
    history.add(" SELECT unkept FROM t;");
    assertThat(mode(history.path)).isEqualTo("rw-------");
    assertThat(open("on").orElseThrow().earlier())
        .containsExactly("INSERT INTO t VALUES (?, ?, ?);");
  }

  @Test
  void theLastFiveHundredAreRecalled() throws IOException {
    Path file = open("on").orElseThrow().path;
    Files.writeString(file, "SELECT old;\n".repeat(600) + "SELECT new;\n".repeat(500));
    assertThat(open("on").orElseThrow().earlier()).hasSize(500).containsOnly("SELECT new;");
    assertThat(file).content().doesNotContain("old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void anUnmaskedHistoryLosesItsConstants(String setting) throws IOException {
    Files.writeString(
        home.resolve("history-v1"),
        """
        1:INSERT INTO t\\nVALUES ('hush', 4711), (NULL, 1); -- hush
        2:SELECT SUM(n) FROM t JOIN u ON t.k = u.k WHERE city IN ('hush');
        3:INSERT INTO t VALUES (1), (hush);
        4:SELECT n FROM t WHERE city = "hush";
        5:SELECT n FROM t WHERE city = hush;
        6:SELECT n FROM t WHERE city = 'O'hush';
        7:SELECT $$hush$$;
        8:hush;
        9:UPDATE t SET city=hush4 WHERE n = 1;
        10:SELECT n FROM t WHERE city <> _hush_5;
        """);
    open(setting);
    assertThat(home.toFile().list()).containsExactly("history-v2");
    assertThat(Files.readAllLines(home.resolve("history-v2")))
        .containsExactly(
            "INSERT INTO t VALUES (?, ?), (NULL, ?);",
            "SELECT SUM(n) FROM t JOIN u ON t.k = u.k WHERE city IN (?);",
            "SELECT ?;");
  }

  @Test
  void nothingIsKeptWhenItIsOffOrMisspelt() {
    assertThat(open("off")).isEmpty();
    assertThatThrownBy(() -> open("false")).hasMessageContaining("on or off");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aLinkIsLeftAlone() throws IOException {
    Path other = Files.writeString(home.resolve("other"), "text");
    Files.setPosixFilePermissions(other, PosixFilePermissions.fromString("rw-r--r--"));
    Files.createSymbolicLink(home.resolve("history-v2"), other);
    assertThat(open("on")).isEmpty();
    assertThat(mode(other)).isEqualTo("rw-r--r--");
    assertThat(err.toString()).contains("no history");
  }
}
