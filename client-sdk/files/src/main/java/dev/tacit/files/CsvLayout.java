package dev.tacit.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a delimited file's table is, as the options say or else as its first rows show.
 *
 * @param headed whether the first row that is not empty names the columns
 * @param width the fields of every row; those past the names are empty
 */
record CsvLayout(CsvDialect dialect, boolean headed, List<String> names, int width) {
  private static final List<String> DELIMITERS =
      List.of(CsvDialect.COMMA, CsvDialect.TAB, CsvDialect.SEMICOLON, CsvDialect.BAR);

  /** Excel's way to state the delimiter. */
  private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=([,;|\t])\"?[,;]*\\R");

  private static final Comparator<CsvSample> BEST_FIRST =
      Comparator.comparingLong(CsvSample::misfits)
          .thenComparingLong(sample -> -sample.fits())
          .thenComparingInt(sample -> -sample.width());

  static CsvLayout find(TextFile file, FileOptions options, Consumer<String> notes)
      throws IOException {
    Matcher declaration = DECLARATION.matcher(file.start());
    boolean declared = declaration.lookingAt();
    String delimiter =
        options.delimiter == null && declared ? declaration.group(1) : options.delimiter;
    int skip = Math.max(declared ? 1 : 0, Objects.requireNonNullElse(options.skip, 0));
    boolean headerOpen = options.skip == null && options.header.isEmpty();
    if (headerOpen && (delimiter == null || delimiter.equals(CsvDialect.BAR))) {
      CsvLayout tpch = tpch(file, Objects.requireNonNullElse(options.quoted, false), notes);
      if (tpch != null) {
        return tpch;
      }
    }
    boolean quoted = Objects.requireNonNullElse(options.quoted, true);
    List<CsvSample> samples = new ArrayList<>();
    for (String candidate : delimiter == null ? DELIMITERS : List.of(delimiter)) {
      CsvSample sample = new CsvSample(file, new CsvDialect(candidate, quoted, skip));
      CsvDialect spaced = new CsvDialect(candidate + " ", quoted, skip);
      if (delimiter == null && spaced.spaced() && sample.spaceFollowsDelimiter()) {
        sample = new CsvSample(file, spaced);
      }
      if (headerOpen) {
        sample.passTitles();
      }
      samples.add(sample);
    }
    CsvSample sample = delimiter == null ? choose(samples, notes) : samples.get(0);
    if (headerOpen) {
      checkHeader(sample, notes);
    }
    return options.header.isEmpty() ? headed(sample, notes) : named(sample, options.header);
  }

  private static @Nullable CsvLayout tpch(TextFile file, boolean quoted, Consumer<String> notes)
      throws IOException {
    CsvSample sample = new CsvSample(file, new CsvDialect(CsvDialect.BAR, quoted, 0));
    int width = sample.width();
    if (width < 2) {
      return null;
    }
    // dbgen ends each line with a bar, which many scripts remove.
    boolean ended = sample.first().cell(width - 1).isEmpty();
    List<String> names = TpchNames.of(sample.first().cells().subList(0, ended ? width - 1 : width));
    if (names.isEmpty() || !(ended || file.content().name().matches("(?s).*\\.tbl[^/]*"))) {
      return null;
    }
    notes.accept(
        "The file is read as a TPC-H table with no header, and its columns are called %s to %s. --header gives other names."
            .formatted(names.get(0), names.get(names.size() - 1)));
    return new CsvLayout(sample.dialect(), false, names, width);
  }

  private static CsvSample choose(List<CsvSample> samples, Consumer<String> notes) {
    List<CsvSample> ranked =
        samples.stream().filter(sample -> sample.width() > 1).sorted(BEST_FIRST).toList();
    if (ranked.isEmpty()) {
      return oneColumn(samples, notes);
    }
    CsvSample best = ranked.get(0);
    if (ranked.size() > 1 && best.misfits() == 0 && BEST_FIRST.compare(best, ranked.get(1)) == 0) {
      throw Refusals.badFile(
          "The fields could be parted by %s or by %s. Say which with --delimiter."
              .formatted(best.dialect().name(), ranked.get(1).dialect().name()));
    }
    if (!best.dialect().delimiter().equals(CsvDialect.COMMA)) {
      notes.accept(
          "Fields are taken to be parted by " + best.dialect().name() + "; see --delimiter.");
    }
    return best;
  }

  /** No delimiter splits the first row. That is one column, unless the row may be a title. */
  private static CsvSample oneColumn(List<CsvSample> samples, Consumer<String> notes) {
    for (CsvSample sample : samples) {
      if (sample.splitsMost()
          && sample.leavesManyWhole()
          && !sample.dialect().delimiter().equals(CsvDialect.COMMA)) {
        notes.accept(
            "The file is read as one column, though most lines hold %s. If its first lines are titles, pass --skip with their number."
                .formatted(sample.dialect().name()));
      } else if (sample.splitsMost()) {
        throw Refusals.badFile(
            "Line %d has one field, and most lines have more, parted by %s. If it is a title, pass --skip with the number of lines above the header. If the file has one column, pass a --delimiter that its values do not hold."
                .formatted(sample.first().line(), sample.dialect().name()));
      }
    }
    return samples.get(0);
  }

  /** A header that is not one would cost a row, or load the table under the wrong names. */
  private static void checkHeader(CsvSample sample, Consumer<String> notes) {
    CsvSample.Row first = sample.first();
    String confirm = "If it does name the columns, pass --skip " + (first.line() - 1) + ".";
    if (first.filled() == 1 && sample.usedWidth() > 2) {
      throw Refusals.badFile(
          "Line %d looks like a title, not a header. Pass --skip with the number of lines above the header. %s"
              .formatted(first.line(), confirm));
    }
    if (sample.headerIsSecond()) {
      long second = sample.table().get(1).line();
      throw Refusals.badFile(
          "Line %d looks like headings over groups of columns. If line %d names the columns, pass --skip %d. If the first does, pass --skip %d."
              .formatted(first.line(), second, second - 1, first.line() - 1));
    }
    if (sample.startsWithData()) {
      throw Refusals.badFile(
          "Line %d looks like data, not a header. Name the columns with --header A,B. %s"
              .formatted(first.line(), confirm));
    }
    if (IntStream.range(0, first.width()).anyMatch(index -> first.look(index).value())) {
      notes.accept(
          "Line %d is taken as the header, though it holds a number or a date. If it is data, name the columns with --header A,B."
              .formatted(first.line()));
    }
    if (!sample.titles().isEmpty()) {
      notes.accept(
          "Line %d is taken as the header, and the lines above it, from %s, are skipped. --skip sets their number."
              .formatted(first.line(), sample.titles().get(0).shown()));
    }
  }

  private static CsvLayout headed(CsvSample sample, Consumer<String> notes) {
    CsvSample.Row header = sample.first();
    int used = sample.usedWidth();
    if (used < header.width()) {
      notes.accept(
          "Left out %d column(s) at the end with no name and no values."
              .formatted(header.width() - used));
    }
    CsvDialect dialect = sample.dialect();
    long skip = sample.titles().isEmpty() ? dialect.skip() : header.line() - 1;
    return new CsvLayout(
        new CsvDialect(dialect.delimiter(), dialect.quoted(), skip),
        true,
        header.cells().subList(0, used),
        header.width());
  }

  private static CsvLayout named(CsvSample sample, List<String> names) {
    int width = sample.first().width();
    if (names.size() > width || names.size() < sample.usedWidth()) {
      throw Refusals.badOption(
          "--header has %d name(s), and line %d has %d field(s) parted by %s. Name every column."
              .formatted(names.size(), sample.first().line(), width, sample.dialect().name()));
    }
    return new CsvLayout(sample.dialect(), false, names, width);
  }
}
