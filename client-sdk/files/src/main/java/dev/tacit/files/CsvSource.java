package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of delimited text: CSV, TSV or TPC-H's .tbl. */
final class CsvSource implements Source {
  private final TextFile file;
  private final FileOptions options;
  private final CsvLayout layout;

  CsvSource(TextFile file, FileOptions options, Consumer<String> notes) throws IOException {
    this.file = file;
    this.options = options;
    layout = CsvLayout.find(file, options, notes);
  }

  @Override
  public List<String> names() {
    return layout.names();
  }

  @Override
  public String unit() {
    return "line";
  }

  @Override
  public boolean fillsEveryField() {
    return true;
  }

  @Override
  public @Nullable Kind kind(int field) {
    return null;
  }

  @Override
  public boolean holdsNumbers(int field) {
    return false;
  }

  @Override
  public @Nullable DecimalMark usualMark() {
    return switch (layout.dialect().sign()) {
      case CsvDialect.COMMA -> DecimalMark.POINT;
      case CsvDialect.SEMICOLON -> DecimalMark.COMMA;
      default -> null;
    };
  }

  @Override
  public long scan(int[] fields, Sink sink, Consumer<String> notes) {
    try (CsvRecords records = new CsvRecords(file, layout.dialect())) {
      Scan scan = new Scan(sink);
      scan.read(records);
      scan.finish(notes);
      records.noteQuoting(notes);
      return scan.rows;
    } catch (IOException e) {
      throw Refusals.unreadable(file.content(), e);
    }
  }

  /** A row that is held back until it is known not to be among the last. */
  private static final class Held {
    private final long line;
    private final @Nullable String[] cells;

    Held(CsvRecords records) {
      line = records.line();
      cells = Arrays.copyOf(records.cells(), Math.max(1, records.width()));
    }
  }

  /** One read, which passes over the rows that are not data. */
  private final class Scan {
    private final Sink sink;
    private final Deque<Held> held = new ArrayDeque<>();
    private long rows;
    private long emptyLines;
    private long emptyRows;
    private final TotalRows totals = new TotalRows();

    Scan(Sink sink) {
      this.sink = sink;
    }

    void read(CsvRecords records) throws IOException {
      // With one column, an empty line is how a NULL is written.
      boolean keepEmpty = Objects.requireNonNullElse(options.keepEmptyRows, layout.width() == 1);
      int skipLast = Objects.requireNonNullElse(options.skipLast, 0);
      boolean aboveHeader = layout.headed();
      while (records.next()) {
        int width = Math.max(1, records.width());
        boolean row = !aboveHeader && width == layout.width();
        if (records.blank() && !(row && keepEmpty)) {
          emptyLines++;
          emptyRows += row ? 1 : 0;
        } else if (aboveHeader) {
          aboveHeader = false;
        } else if (skipLast == 0) {
          emit(records.line(), records.cells(), width);
        } else {
          held.add(new Held(records));
          if (held.size() > skipLast) {
            Held first = held.remove();
            emit(first.line, first.cells, first.cells.length);
          }
        }
      }
    }

    private void emit(long line, @Nullable String[] cells, int width) {
      if (width != layout.width()) {
        throw wrongWidth(line, width);
      }
      for (int i = layout.names().size(); i < width; i++) {
        if (!CsvRecords.blank(cells[i])) {
          throw Refusals.badFile(
              "Bad row at line %d, column %d: the column has a value here, but no name. Name it in the header, or remove the value."
                  .formatted(line, i + 1));
        }
      }
      totals.see(line, cells, width);
      sink.accept(line, cells);
      rows++;
    }

    void finish(Consumer<String> notes) {
      if (options.skipLast == null) {
        totals.refuseLast();
      }
      totals.note(notes);
      if (emptyLines > 0) {
        notes.accept(
            "Skipped "
                + emptyLines
                + " empty line(s)."
                + (emptyRows == 0
                    ? ""
                    : " --empty-rows keep loads " + emptyRows + " of them as rows of NULLs."));
      }
    }
  }

  private TacitException wrongWidth(long line, int width) {
    List<String> names = layout.names();
    return Refusals.badFile(
        "Bad row at line %d, column %d%s: the row has %d field(s) parted by %s, and the first has %d. %s."
            .formatted(
                line,
                Math.min(width, layout.width()) + 1,
                width < names.size() ? " (" + Header.tidy(names.get(width)) + ")" : "",
                width,
                layout.dialect().name(),
                layout.width(),
                width < layout.width()
                    ? "Add the missing fields, or pass --skip-last N if the last N rows are not"
                        + " data"
                    : "Quote values that hold the delimiter, pass --skip N if N lines are above"
                        + " the header, or name another --delimiter"));
  }
}
