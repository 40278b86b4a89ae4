package dev.tacit.sdk.file;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cursor over a CSV file's records that refuses bad quoting, invalid UTF-8 and NUL. */
final class CsvRecords implements AutoCloseable {
  /** Stands in for invalid bytes, so that they are reported with their line and column. */
  private static final char INVALID = 0xDC00;

  private static final String QUOTING =
      "Separate fields with commas, close every quote, and double a quote inside a quoted field.";

  private final Handler handler = new Handler();
  private final CsvReader<Handler> reader;
  private final Iterator<Handler> records;

  CsvRecords(Path file) throws IOException {
    CharsetDecoder utf8 =
        StandardCharsets.UTF_8
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(INVALID));
    Reader text = new EndMarkedReader(new InputStreamReader(Files.newInputStream(file), utf8));
    reader =
        CsvReader.builder()
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .build(handler, text);
    records = reader.iterator();
  }

  /** Moves to the next record; false at the end of the file. */
  boolean next() throws IOException {
    try {
      records.next();
    } catch (CsvParseException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof TacitException refusal) {
        throw refusal;
      }
      throw handler.badField(handler.width, cause.getMessage() + ". " + QUOTING);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return !handler.ended;
  }

  /** The line on which the record starts. */
  long line() {
    return handler.line;
  }

  /** The number of fields; 0 for an empty line. */
  int width() {
    return handler.width;
  }

  /** The fields, with null for an empty unquoted one. The array may be longer than the record. */
  @Nullable String[] cells() {
    return handler.cells;
  }

  boolean firstQuoted() {
    return handler.firstQuoted;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static final class Handler extends AbstractBaseCsvCallbackHandler<Handler> {
    private static final int MAX_FIELDS = 16_384;

    private @Nullable String[] cells = new String[16];
    private long line;
    private int width;
    private boolean firstQuoted;
    private boolean ended;

    @Override
    protected void handleBegin(long startingLine) {
      line = startingLine;
      width = 0;
      cells[0] = null;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      for (int i = offset; i < offset + length; i++) {
        char c = buffer[i];
        if (c == 0
            || (Character.isLowSurrogate(c)
                && (i == offset || !Character.isHighSurrogate(buffer[i - 1])))) {
          onMark(c, index, quoted);
        }
      }
      if (index == MAX_FIELDS) {
        throw badField(index, "the row has too many fields. Put each row on its own line.");
      }
      if (index == cells.length) {
        cells = Arrays.copyOf(cells, 2 * index);
      }
      if (index == 0) {
        firstQuoted = quoted;
      }
      cells[index] = length == 0 && !quoted ? null : new String(buffer, offset, length);
      width = index + 1;
    }

    private void onMark(char mark, int index, boolean quoted) {
      if (mark == 0) {
        throw badField(
            index,
            "text cannot hold a NUL character. Remove it, or save the file as CSV in UTF-8 if it"
                + " is UTF-16 or binary.");
      }
      if (mark == INVALID) {
        throw badField(
            index, "the bytes are not valid UTF-8. Save the file as uncompressed CSV in UTF-8.");
      }
      if (quoted) {
        throw badField(index, "a quote is never closed. " + QUOTING);
      }
      ended = true;
    }

    private TacitException badField(int index, String message) {
      return Refusals.badFile(
          "Bad row at line " + line + ", column " + (index + 1) + ": " + message);
    }

    @Override
    protected Handler buildRecord() {
      return this;
    }
  }
}
