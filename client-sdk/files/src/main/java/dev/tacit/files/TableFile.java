package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file that has been checked from end to end, with its columns' types settled. */
public final class TableFile {
  private final Content file;
  private final Object stamp;
  private final Source source;
  private final NullMarkers nulls;
  private final int[] fields;
  private final List<ColumnReader> readers;
  private final long rows;
  private final List<String> notes = new ArrayList<>();

  private TableFile(Content file, FileOptions options) throws IOException {
    this.file = file;
    stamp = file.stamp();
    source = source(file, options, notes::add);
    nulls = new NullMarkers(options.nulls);
    FileProfile profile = new FileProfile(source, options, notes::add);
    fields = profile.fields();
    rows = ReadAhead.scan(source, fields, profile, notes::add);
    readers = profile.settle(notes::add);
  }

  /** Formats are told by content, since standard input and uploads have no name to go by. */
  private static Source source(Content file, FileOptions options, Consumer<String> notes)
      throws IOException {
    if (ParquetSource.recognises(file)) {
      options.refuseLayout("Parquet");
      return new ParquetSource(file);
    }
    TextFile text = TextFile.of(file, options.encoding);
    if (options.delimiter == null && JsonSource.recognises(text)) {
      options.refuseLayout("JSON");
      return new JsonSource(text);
    }
    return new CsvSource(text, options, notes);
  }

  /**
   * Checks the whole file. All bad input is reported here, before anything is loaded.
   *
   * @throws TacitException with BAD_FILE for the file's faults, or BAD_REQUEST for the options'
   */
  public static TableFile open(Content file, FileOptions options) {
    try {
      return new TableFile(file, options);
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  public static TableFile open(Path file, FileOptions options) {
    return open(Content.of(file), options);
  }

  /** Reads to the end and checks only the form, so that a line without end is refused early. */
  static void skim(Content file, FileOptions options) {
    try {
      // The other formats are read whole as they open.
      if (source(file, options, note -> {}) instanceof CsvSource text) {
        text.scan(new int[0], (position, cells) -> {}, note -> {});
      }
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  /** Checks that the file has the columns that the options name, and reads no value. */
  public static void checkHeader(Content file, FileOptions options) {
    try {
      new FileProfile(source(file, options, note -> {}), options, note -> {});
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  /** Those of all its columns, whatever their values are. */
  public static List<String> names(Content file, FileOptions options) {
    try {
      return new Header(source(file, options, note -> {}), note -> {})
          .all().stream().map(Field::name).toList();
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  /** Checks the file's form, and reads no value as a type. */
  public static long countRows(Content file, FileOptions options) {
    try {
      Source source = source(file, options, note -> {});
      int[] fields = new FileProfile(source, options, note -> {}).fields();
      return source.scan(fields, (position, cells) -> {}, note -> {});
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  public List<Column> columns() {
    return readers.stream().map(ColumnReader::column).toList();
  }

  public long rows() {
    return rows;
  }

  /** What was assumed, rounded or renamed, in sentences for the user. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /**
   * Reads the file again and gives the sink a new array for each row, in the file's order. Values
   * are Boolean, Long, BigDecimal at the column's scale, Double, LocalDate, LocalDateTime, Instant,
   * String or null. A change to the file may be found only after the last row, so commit nothing
   * until this returns.
   */
  public void forEachRow(Consumer<@Nullable Object[]> sink) {
    checkUnchanged();
    ColumnReader[] columns = readers.toArray(ColumnReader[]::new);
    NumberScanner number = new NumberScanner();
    DateScanner date = new DateScanner();
    Source.Sink converter =
        (position, cells) -> {
          @Nullable Object[] row = new Object[columns.length];
          for (int i = 0; i < columns.length; i++) {
            row[i] = columns[i].read(nulls.apply(cells[fields[i]]), number, date);
          }
          sink.accept(row);
        };
    if (source.scan(fields, converter, note -> {}) != rows) {
      throw Refusals.changed();
    }
    checkUnchanged();
  }

  private void checkUnchanged() {
    try {
      if (!file.stamp().equals(stamp)) {
        throw Refusals.changed();
      }
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }
}
