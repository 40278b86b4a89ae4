package dev.tacit.files;

import com.google.common.base.CharMatcher;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first rows of a file under one dialect, and what they say of where its table starts. */
final class CsvSample {
  private static final int MAX_ROWS = 200;
  private static final int MAX_CHARACTERS = 1 << 22;
  private static final int MAX_TITLES = 30;
  private static final Pattern YEAR = Pattern.compile("\\s*(19|20)\\d\\d\\s*");

  /** A row that is not empty. */
  record Row(long line, List<String> cells, boolean afterGap) {
    int width() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    String cell(int index) {
      return index < width() ? cells.get(index) : "";
    }

    CellKind look(int index) {
      return CellKind.of(cell(index));
    }

    /** The first cell that holds something, in quotes. */
    String shown() {
      return Cell.quote(cells.stream().filter(cell -> !cell.isBlank()).findFirst().orElse(""));
    }
  }

  private final CsvDialect dialect;
  private final List<Row> rows = new ArrayList<>();
  private @Nullable TacitException fault;
  private int titles;

  CsvSample(TextFile file, CsvDialect dialect) throws IOException {
    this.dialect = dialect;
    try (CsvRecords records = new CsvRecords(file, dialect)) {
      boolean afterGap = false;
      long characters = 0;
      // A header and two rows, however long, since the samples of all dialects are held at once.
      while (rows.size() < (characters > MAX_CHARACTERS ? 3 : MAX_ROWS) && records.next()) {
        characters += records.characters();
        if (!records.blank()) {
          List<String> cells =
              Arrays.stream(records.cells(), 0, records.width())
                  .map(cell -> Objects.requireNonNullElse(cell, ""))
                  .toList();
          rows.add(new Row(records.line(), cells, afterGap));
        }
        afterGap = records.blank();
      }
    } catch (TacitException e) {
      // It may be the dialect that is wrong. If not, the full read meets the fault again.
      fault = e;
    }
  }

  CsvDialect dialect() {
    return dialect;
  }

  /** The rows above the table. */
  List<Row> titles() {
    return rows.subList(0, titles);
  }

  /** The rows of the table, with its header. */
  List<Row> table() {
    return rows.subList(titles, rows.size());
  }

  /** The table's first row. */
  Row first() {
    if (rows.isEmpty()) {
      throw fault != null
          ? fault
          : Refusals.badFile(
              dialect.skip() > 0
                  ? "The file is empty below line " + dialect.skip() + ". Check it, and --skip."
                  : "The file is empty. Its first line must name the columns.");
    }
    return rows.get(titles);
  }

  int width() {
    return rows.isEmpty() ? 0 : first().width();
  }

  /** The rows that are as wide as the first. */
  long fits() {
    return table().stream().filter(row -> row.width() == width()).count();
  }

  long misfits() {
    return table().size() - fits() + (fault == null ? 0 : 1);
  }

  /** Whether the delimiter splits most rows, though perhaps not the first. */
  boolean splitsMost() {
    int common = commonWidth();
    return common > 1
        && 2 * rows.stream().filter(row -> row.width() == common).count() > rows.size();
  }

  /** Whether too many rows are unsplit, and too close to the others, to be titles. */
  boolean leavesManyWhole() {
    long whole = rows.stream().filter(row -> row.width() == 1).count();
    return whole > 1 && 3 * whole >= rows.size() && rows.stream().noneMatch(Row::afterGap);
  }

  /** Whether a space follows the first delimiter of each row, as people type it. */
  boolean spaceFollowsDelimiter() {
    return most(rows, row -> row.cell(1).startsWith(" "))
        // A field that needs quotes often has them right after the delimiter.
        && rows.stream()
            .map(row -> row.cell(1))
            .allMatch(
                cell ->
                    cell.isEmpty()
                        || cell.startsWith(" ")
                        || CharMatcher.anyOf(dialect.delimiter() + "\"\r\n").matchesAnyOf(cell));
  }

  /** The width that holds the most cells. */
  private int commonWidth() {
    Map<Integer, Integer> cells = new TreeMap<>();
    rows.forEach(row -> cells.merge(row.width(), row.width(), Integer::sum));
    return cells.entrySet().stream()
        .filter(entry -> entry.getKey() > 1)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /** Starts the table at the first row that is surely a header with titles above it, if any is. */
  void passTitles() {
    int width = commonWidth();
    titles =
        IntStream.range(1, Math.min(rows.size(), MAX_TITLES))
            .filter(i -> rows.get(i).width() == width && 2 * rows.get(i).filled() > width)
            .filter(this::headsATable)
            .findFirst()
            .orElse(0);
  }

  /** A wrong yes would drop data, so each test guards against a table that merely starts thin. */
  private boolean headsATable(int index) {
    Row header = rows.get(index);
    List<Row> above = rows.subList(0, index);
    List<Row> below = rows.subList(index + 1, rows.size());
    int width = header.width();
    long fullest = above.stream().mapToLong(Row::filled).max().orElseThrow();
    if (IntStream.range(0, width).anyMatch(column -> header.look(column).value())
        || !most(below, row -> row.filled() > fullest)) {
      return false;
    }
    // Some programs put an empty line after every row.
    boolean apart = header.afterGap() && !most(below, Row::afterGap);
    boolean thin = 2 * fullest <= width;
    boolean typed =
        IntStream.range(0, width)
            .filter(column -> header.look(column) == CellKind.WORD)
            .anyMatch(column -> most(below, row -> row.look(column).value()));
    Row top = above.get(0);
    // A first name that is missing marks a header over row labels, as pandas and R write it.
    if (top.cell(0).isBlank()) {
      return apart && fullest == 1 && width > 2;
    }
    boolean padded = fullest == 1 && width > 2 && top.width() == width;
    return apart ? thin || typed || top.width() < width : thin && (typed || padded);
  }

  private static boolean most(List<Row> rows, Predicate<Row> test) {
    return 2 * rows.stream().filter(test).count() > rows.size();
  }

  /** Whether the first row holds the same kinds of value as the second, as no header would. */
  boolean startsWithData() {
    if (table().size() < 2) {
      return false;
    }
    Row first = first();
    Row second = table().get(1);
    boolean alike = false;
    for (int i = 0; i < first.width(); i++) {
      if (first.look(i) == CellKind.WORD && second.look(i).value()) {
        return false;
      }
      // Years often name columns of other numbers.
      boolean yearOverAmount =
          YEAR.matcher(first.cell(i)).matches() && !YEAR.matcher(second.cell(i)).matches();
      alike |= first.look(i).value() && first.look(i) == second.look(i) && !yearOverAmount;
    }
    return alike;
  }

  /** Whether the first row only groups the columns, which the second names. */
  boolean headerIsSecond() {
    if (table().size() < 3) {
      return false;
    }
    Row second = table().get(1);
    List<Row> below = table().subList(2, table().size());
    return IntStream.range(1, width()).anyMatch(column -> first().cell(column).isBlank())
        && IntStream.range(0, width()).allMatch(column -> second.look(column) == CellKind.WORD)
        && IntStream.range(0, width())
                .filter(column -> below.stream().allMatch(row -> row.look(column).value()))
                // One word over numbers, or the same over several, may mark missing values.
                .mapToObj(second::cell)
                .distinct()
                .count()
            > 1;
  }

  /** The width without the columns at the end that hold nothing, not even a name. */
  int usedWidth() {
    return table().stream()
        .flatMapToInt(row -> IntStream.range(0, width()).filter(i -> !row.cell(i).isBlank()))
        .map(index -> index + 1)
        .max()
        .orElse(1);
  }
}
