package dev.tacit.files;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.tacit.protocol.error.TacitException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cursor over a delimited file's records that refuses bad quoting, invalid bytes and NUL. */
final class CsvRecords implements AutoCloseable {
  /** FastCSV needs a quote. No field starts with this one, which is half a surrogate pair. */
  private static final char NO_QUOTE = 0xDC02;

  private static final int MAX_ROW_CHARACTERS = 4 * TextFile.MAX_VALUE_CHARACTERS;
  private static final String LONG_ROW =
      "the row has over " + MAX_ROW_CHARACTERS + " characters. Put each row on its own line.";

  private static final String QUOTING =
      "Close every quote and double a quote inside a quoted field, or pass --quote none if quotes"
          + " are plain text in this file.";

  private final Handler handler;
  private final CsvReader<Handler> reader;
  private final Iterator<Handler> records;

  CsvRecords(TextFile file, CsvDialect dialect) throws IOException {
    handler = new Handler(file, dialect);
    BufferedReader text = file.open();
    try {
      // By line, since a title need not follow the rules of quoting.
      long skipped = 0;
      while (skipped < dialect.skip() && skipLine(text, skipped + 1)) {
        skipped++;
      }
    } catch (IOException | TacitException e) {
      text.close();
      throw e;
    }
    reader =
        CsvReader.builder()
            .fieldSeparator(dialect.sign())
            .trimWhitespacesAroundQuotes(dialect.spaced())
            .quoteCharacter(dialect.quoted() ? '"' : NO_QUOTE)
            .maxBufferSize(TextFile.MAX_VALUE_CHARACTERS)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .build(handler, new EndMarkedReader(text));
    records = reader.iterator();
  }

  private static boolean skipLine(BufferedReader text, long line) throws IOException {
    int c = text.read();
    for (int length = 0; c >= 0 && c != '\n' && c != '\r'; c = text.read()) {
      if (++length > MAX_ROW_CHARACTERS) {
        throw Refusals.badFile("Bad row at line " + line + ": " + LONG_ROW);
      }
    }
    text.mark(1);
    if (c == '\r' && text.read() != '\n') {
      text.reset();
    }
    return c >= 0;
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
      if (cause instanceof IOException failure) {
        throw failure;
      }
      String problem = String.valueOf(cause.getMessage());
      throw handler.badField(
          handler.width,
          (problem.contains("buffer size") ? TextFile.LONG_VALUE : Header.tidy(problem) + ".")
              + " "
              + QUOTING);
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

  /** The length of all its fields. */
  long characters() {
    return handler.characters;
  }

  /** The fields, with null for an empty unquoted one. The array may be longer than the record. */
  @Nullable String[] cells() {
    return handler.cells;
  }

  /** Whether the record holds nothing but delimiters and spaces. */
  boolean blank() {
    // "" is a value, except in a file that quotes every field.
    if (handler.quotedInRecord && handler.bareField) {
      return false;
    }
    for (int i = 0; i < handler.width; i++) {
      if (!blank(handler.cells[i])) {
        return false;
      }
    }
    return true;
  }

  static boolean blank(@Nullable String cell) {
    return cell == null || cell.isBlank();
  }

  /** Speaks up where the quotes that were read so far may mean something else. */
  void noteQuoting(Consumer<String> notes) {
    if (handler.swallowing > 0) {
      notes.accept(
          "A quoted field at line %d holds line breaks and delimiters, and is read as one value. If they are rows, pass --quote none."
              .formatted(handler.swallowing));
    }
    if (handler.quotedEmpty && !handler.bareField) {
      notes.accept(
          "Every field is quoted, and \"\" in a text column is read as empty text. For NULL, pass"
              + " --null \"\".");
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static final class Handler extends AbstractBaseCsvCallbackHandler<Handler> {
    private static final int MAX_FIELDS = 16_384;

    private final TextFile file;
    private final CsvDialect dialect;
    private final boolean spaced;
    private @Nullable String[] cells = new String[16];
    private long line;
    private int width;
    private long characters;
    private boolean ended;
    private boolean quotedInRecord;
    private boolean quotedEmpty;
    private boolean bareField;

    /** The first line on which a stray quote may have joined rows; 0 if there is none. */
    private long swallowing;

    Handler(TextFile file, CsvDialect dialect) {
      this.file = file;
      this.dialect = dialect;
      spaced = dialect.spaced();
    }

    @Override
    protected void handleBegin(long startingLine) {
      line = dialect.skip() + startingLine;
      width = 0;
      characters = 0;
      quotedInRecord = false;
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
      characters += length;
      if (characters > MAX_ROW_CHARACTERS) {
        throw badField(index, LONG_ROW);
      }
      if (index == cells.length) {
        cells = Arrays.copyOf(cells, 2 * index);
      }
      int space = spaced && !quoted && index > 0 && length > 0 && buffer[offset] == ' ' ? 1 : 0;
      String text =
          length == space && !quoted ? null : new String(buffer, offset + space, length - space);
      cells[index] = text;
      width = index + 1;
      bareField |= !quoted && !ended;
      quotedInRecord |= quoted;
      quotedEmpty |= quoted && length == 0;
      if (quoted && swallowing == 0 && text != null && mayBeRows(text)) {
        swallowing = line;
      }
    }

    /** Files with tabs or bars often have no quoting at all. */
    private boolean mayBeRows(String text) {
      String delimiter = dialect.delimiter();
      return (delimiter.equals(CsvDialect.TAB) || delimiter.equals(CsvDialect.BAR))
          && text.contains(delimiter)
          && (text.contains("\n") || text.contains("\r"));
    }

    private void onMark(char mark, int index, boolean quoted) {
      if (mark == 0) {
        throw badField(index, TextFile.NUL);
      }
      if (mark != EndMarkedReader.END) {
        throw badField(index, file.invalid());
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
