package dev.tacit.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest extends FileFixture {
  private static Spool receive(byte[] bytes) {
    return Spool.receive(new ByteArrayInputStream(bytes), "input", FileOptions.DEFAULT);
  }

  /** The files that this process has open under such a name. */
  private static List<Path> opened(String name) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        if (Files.exists(descriptor)
            && Files.readSymbolicLink(descriptor).toString().contains(name)) {
          found.add(descriptor);
        }
      }
    }
    return found;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8191, 8192, 20_000})
  @EnabledOnOs(OS.LINUX)
  void theCopyHasNoNameAndNoPlainRow(int rows) throws IOException {
    try (Spool spool = receive(("heading\n" + "hushed!\n".repeat(rows)).getBytes(UTF_8))) {
      assertThat(rows(TableFile.open(spool, FileOptions.DEFAULT)))
          .hasSize(rows)
          .containsOnly(row("hushed!"));
      Path copy = opened("tacit-input").get(0);
      assertThat(Files.readSymbolicLink(copy).toString()).endsWith("(deleted)");
      assertThat(Files.readString(copy, ISO_8859_1))
          .hasSizeGreaterThan(8 * rows)
          .doesNotContain("hushed");
    }
    assertThat(opened("tacit-input")).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void parquetIsReadFromMemoryAndDuckDbLeavesNoLibrary() throws IOException {
    Path parquet = folder.resolve("t.parquet");
    ParquetWriter.write(csv("name,n\nhushed,7\n"), parquet);
    try (Spool spool = receive(Files.readAllBytes(parquet))) {
      assertThat(rows(TableFile.open(spool, FileOptions.DEFAULT)))
          .containsExactly(row("hushed", 7L));
      assertThat(Files.readSymbolicLink(spool.path()).toString()).contains("memfd:");
    }
    assertThat(opened("memfd:tacit")).isEmpty();
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(line -> line.contains("libduckdb_java"))
        .isNotEmpty()
        .allMatch(line -> line.endsWith("(deleted)"));
  }

  @Test
  void everyMemberOfAGzipStreamIsRead() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write("word\n".getBytes(UTF_8));
    }
    byte[][] members = new byte[10_000][];
    Arrays.fill(members, member.toByteArray());
    try (Spool spool = receive(Bytes.concat(members))) {
      assertThat(TableFile.open(spool, FileOptions.DEFAULT).rows()).isEqualTo(members.length - 1);
    }
  }

  @Test
  void aStreamThatBreaksOffIsNoShorterFile() {
    InputStream broken =
        new FilterInputStream(InputStream.nullInputStream()) {
          private boolean failed;

          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            if (failed) {
              return -1;
            }
            failed = true;
            throw new IOException();
          }
        };
    InputStream rows =
        new ByteArrayInputStream(("a".repeat(2047) + "\n").repeat(96).getBytes(UTF_8));
    assertBadFile(
        () -> Spool.receive(new SequenceInputStream(rows, broken), "input", FileOptions.DEFAULT),
        "did not arrive whole");
  }

  @ParameterizedTest
  @CsvSource({"'', 0, 16777216", "'', 1, 67108864", "'{\"a\":\"', , 100000000"})
  void aLineWithoutEndIsRefusedWithItsLimit(String start, Integer skip, String limit) {
    InputStream endless =
        new InputStream() {
          private long given;

          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            given += length;
            assertThat(given).isLessThan(1 << 27);
            Arrays.fill(target, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    FileOptions options =
        skip == null
            ? FileOptions.DEFAULT
            : FileOptions.DEFAULT.with("skip", "" + skip).with("delimiter", ",");
    InputStream in =
        new SequenceInputStream(new ByteArrayInputStream(start.getBytes(UTF_8)), endless);
    assertBadFile(() -> Spool.receive(in, "input", options), "over " + limit + " characters");
  }
}
