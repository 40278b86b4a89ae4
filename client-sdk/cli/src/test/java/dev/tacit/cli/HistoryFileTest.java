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

class HistoryFileTest {
  @TempDir Path home;
  private final StringWriter err = new StringWriter();

  private Optional<Path> prepare(String setting) {
    return HistoryFile.prepare(
        new Terminal(
            Reader.nullReader(),
            new PrintWriter(new StringWriter()),
            new PrintWriter(err),
            Map.of("TACIT_HOME", home.toString(), "TACIT_HISTORY", setting),
            true));
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void theFileIsMadePrivateAndKeptSo() throws IOException {
    Path file = prepare("").orElseThrow();
    assertThat(mode(file)).isEqualTo("rw-------");
    Files.writeString(file, "1:SELECT 1;\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(prepare("on")).hasValue(file);
    assertThat(mode(file)).isEqualTo("rw-------");
    assertThat(file).hasContent("1:SELECT 1;");
  }

  @Test
  void nothingIsKeptWhenItIsOffOrMisspelt() {
    assertThat(prepare("off")).isEmpty();
    assertThatThrownBy(() -> prepare("false")).hasMessageContaining("on or off");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aLinkOrADamagedFileIsLeftAlone() throws IOException {
    Path file = prepare("on").orElseThrow();
    Files.write(file, new byte[] {-1});
    assertThat(prepare("on")).isEmpty();
    assertThat(file).hasSize(1);

    Path other = Files.writeString(home.resolve("other"), "text");
    Files.setPosixFilePermissions(other, PosixFilePermissions.fromString("rw-r--r--"));
    Files.delete(file);
    Files.createSymbolicLink(file, other);
    assertThat(prepare("on")).isEmpty();
    assertThat(mode(other)).isEqualTo("rw-r--r--");
    assertThat(err.toString().lines()).hasSize(2).allMatch(line -> line.contains("no history"));
  }
}
