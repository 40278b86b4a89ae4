package dev.tacit.sdk.file;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A comma-separated UTF-8 file whose first line names the columns. */
final class CsvSource implements Source {
  private static final Pattern OTHER_SEPARATOR = Pattern.compile("[;\t|]");

  private final Path file;
  private final List<String> names = new ArrayList<>();

  CsvSource(Path file) {
    this.file = file;
    try (CsvRecords records = new CsvRecords(file)) {
      moveToHeader(records);
      for (int i = 0; i < records.width(); i++) {
        names.add(Objects.requireNonNullElse(records.cells()[i], ""));
      }
      refuseOtherDialects(records);
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
  }

  private static void moveToHeader(CsvRecords records) throws IOException {
    do {
      if (!records.next()) {
        throw Refusals.badFile("The file is empty. Its first line must name the columns.");
      }
    } while (records.width() == 0);
  }

  /** These would otherwise load without complaint, as one text column or under the wrong names. */
  private void refuseOtherDialects(CsvRecords header) {
    String first = names.get(0);
    if (names.size() == 1 && !header.firstQuoted() && OTHER_SEPARATOR.matcher(first).find()) {
      throw Refusals.badFile(
          "The header at line "
              + header.line()
              + " has semicolons, tabs or bars and no commas. Save the file with commas between"
              + " fields, or put the header in double quotes if it names one column.");
    }
    long named = names.stream().filter(name -> !name.isBlank()).count();
    if (first.equals("sep=") || (names.size() > 2 && named < 2)) {
      throw Refusals.badFile(
          "The text at line "
              + header.line()
              + " looks like a title, not a header. The first line must name the columns: remove"
              + " the lines above the names.");
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String unit() {
    return "line";
  }

  @Override
  public boolean typed() {
    return false;
  }

  @Override
  public @Nullable Kind kind(int field) {
    return null;
  }

  @Override
  public long scan(int[] fields, Sink sink, Consumer<String> notes) {
    long rows = 0;
    long skipped = 0;
    try (CsvRecords records = new CsvRecords(file)) {
      moveToHeader(records);
      while (records.next()) {
        // With one column, an empty line is how a NULL is written.
        int width = names.size() == 1 ? Math.max(1, records.width()) : records.width();
        if (width == names.size()) {
          sink.accept(records.line(), records.cells());
          rows++;
        } else if (width == 0) {
          skipped++;
        } else {
          throw wrongWidth(records.line(), width);
        }
      }
    } catch (IOException e) {
      throw Refusals.unreadable(file, e);
    }
    if (skipped > 0) {
      notes.accept("Skipped " + skipped + " empty line(s).");
    }
    return rows;
  }

  private TacitException wrongWidth(long line, int width) {
    boolean missing = width < names.size();
    return Refusals.badFile(
        "Bad row at line %d, column %s: the row has %d field(s) and the header has %d. %s."
            .formatted(
                line,
                missing ? (width + 1) + " (" + names.get(width) + ")" : names.size() + 1,
                width,
                names.size(),
                missing
                    ? "Add the missing fields, or remove the line if it is not data"
                    : "Quote values that hold commas, and remove any lines above the header"));
  }
}
