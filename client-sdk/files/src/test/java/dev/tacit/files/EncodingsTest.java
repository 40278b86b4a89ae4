package dev.tacit.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest extends FileFixture {
  private static final String CSV = "city,price\nMalmö,5 €\n";
  private static final String JSON = "{\"city\":\"Malmö\",\"price\":\"5 €\"}\n";

  private Path encoded(String text, String charset) {
    return write(text.getBytes(Charset.forName(charset)));
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static void assertClean(TableFile file) {
    assertThat(names(file)).containsExactly("city", "price");
    assertThat(rows(file)).containsExactly(row("Malmö", "5 €"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String charset) throws IOException {
    for (String text : List.of("\uFEFF" + CSV, "\uFEFF" + JSON)) {
      assertClean(open(encoded(text, charset)));
      assertClean(open(encoded(text, charset), "--encoding", "windows-1252"));
      assertClean(open(write(gzip(text.getBytes(Charset.forName(charset))))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "utf-16le", "utf-16be"})
  void anUnmarkedEncodingIsNeverGuessed(String charset) {
    for (String text : List.of(CSV, JSON)) {
      assertBadFile(() -> open(encoded(text, charset)), "--encoding", charset);
      assertClean(open(encoded(text, charset), "--encoding", charset));
    }
  }

  @Test
  void bytesThatTheEncodingLacksAreRefused() {
    byte[] unassigned = {'v', '\n', 'a', (byte) 0x81};
    assertBadFile(() -> open(write(unassigned), "--encoding", "cp1252"), "line 2", "windows-1252");
    byte[] wide = ("\uFEFF" + CSV).getBytes(StandardCharsets.UTF_16LE);
    assertBadFile(() -> open(write(Arrays.copyOf(wide, wide.length - 1))), "line 2", "UTF-16LE");
  }

  @Test
  void everyMemberOfAGzipFileIsRead() throws IOException {
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    members.write(gzip("v\n".getBytes(UTF_8)));
    for (int i = 0; i < 5_000; i++) {
      members.write(gzip((i + "\n").getBytes(UTF_8)));
    }
    assertThat(rows(open(write(members.toByteArray())))).hasSize(5_000).endsWith(row(4_999L));
  }

  @Test
  void gzipThatIsCutAnywhereIsRefused() throws IOException {
    for (String text : List.of(CSV, JSON, "a,b\n" + "1,2\n".repeat(30_000), JSON.repeat(3_000))) {
      byte[] packed = gzip(text.getBytes(UTF_8));
      for (int length = 2; length < packed.length; length += 1 + packed.length / 25) {
        Path cut = write(Arrays.copyOf(packed, length));
        assertBadFile(() -> open(cut), "gzip", "cut short");
      }
      packed[packed.length - 5] ^= 1;
      assertBadFile(() -> open(write(packed)), "gzip", "damaged");
    }
  }

  @Test
  void archivesAndWorkbooksAreNamed() throws IOException {
    assertBadFile(() -> open(write(new byte[] {'P', 'K', 3, 4, 20, 0})), ".xlsx", "CSV");
    assertBadFile(() -> open(write(HexFormat.of().parseHex("28b52ffd0000"))), "Zstandard");
    Path packed = write(gzip(new byte[] {'P', 'A', 'R', '1', 0x15, 4}));
    assertBadFile(() -> open(packed), "Parquet inside gzip");
  }
}
