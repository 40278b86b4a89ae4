package dev.tacit.files;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A file's bytes as text: unpacked if they are gzip, and decoded by their byte order mark or else
 * by the encoding. The encoding is never guessed, since any bytes are valid Windows-1252.
 *
 * @param marked whether a byte order mark names the encoding
 */
record TextFile(Content content, Charset encoding, boolean marked) {
  /** Stands in for invalid bytes, so that they are reported with their line. */
  static final char INVALID = 0xDC00;

  static final String NUL =
      "text cannot hold a NUL character. Remove it, or pass --encoding utf-16le or utf-16be if the"
          + " file is UTF-16 with no byte order mark.";

  static final int MAX_VALUE_CHARACTERS = 1 << 24;

  static final String LONG_VALUE =
      "a value has over " + MAX_VALUE_CHARACTERS + " characters. Shorten it, or end its line.";

  private static final int BUFFER = 1 << 16;

  /** The first bytes of files that people mistake for text, in hexadecimal. */
  private static final Map<String, String> NOT_TEXT =
      Map.of(
          "504b0304", "a ZIP archive or a workbook such as .xlsx. Unpack it, or save it as CSV",
          "d0cf11e0", "an .xls workbook. Save it as CSV",
          "28b52ffd", "compressed with Zstandard. Unpack it, or use gzip",
          "fd377a58", "compressed with xz. Unpack it, or use gzip",
          "425a6839", "compressed with bzip2. Unpack it, or use gzip",
          "5041523115", "Parquet inside gzip. Unpack it");

  /** Opens a file that is text, and names the kind of one that is known not to be. */
  static TextFile of(Content content, Charset unmarked) throws IOException {
    try (InputStream in = unpacked(content)) {
      String start = HexFormat.of().formatHex(in.readNBytes(8));
      NOT_TEXT.forEach(
          (magic, kind) -> {
            if (start.startsWith(magic)) {
              throw Refusals.badFile("The file is " + kind + ".");
            }
          });
    }
    try (BOMInputStream in = pastMark(content)) {
      return in.hasBOM()
          ? new TextFile(content, Charset.forName(in.getBOMCharsetName()), true)
          : new TextFile(content, unmarked, false);
    }
  }

  BufferedReader open() throws IOException {
    return new BufferedReader(
        new InputStreamReader(
            pastMark(content),
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(INVALID))));
  }

  /** The first characters, enough to tell the format. */
  String start() throws IOException {
    try (Reader text = open()) {
      char[] start = new char[1024];
      return new String(start, 0, IOUtils.read(text, start));
    }
  }

  /** What to say of {@link #INVALID}. */
  String invalid() {
    return "the bytes are not valid "
        + encoding
        + (marked
            ? ", which the file's byte order mark names. Save it again."
            : ". Name the file's encoding, as in --encoding windows-1252 for a CSV that Excel saved"
                + " in Western Europe or the Americas.");
  }

  private static BOMInputStream pastMark(Content content) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(unpacked(content))
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  private static InputStream unpacked(Content content) throws IOException {
    InputStream in = new BufferedInputStream(content.open(), BUFFER);
    try {
      in.mark(2);
      boolean gzip = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return gzip ? new GZIPInputStream(in, BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
