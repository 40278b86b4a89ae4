package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.type.Conversions;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sees every value of a column in the first pass, then settles how to read it. */
final class ColumnProfile {
  private static final Pattern FORMATTED_NUMBER =
      Pattern.compile("[-+(]?\\p{Sc}?\\h?-?\\d[\\d.,'\\h]*([-%)\\p{Sc}]|\\h\\p{L}{1,3})?");
  private static final Pattern OTHER_DATE =
      Pattern.compile(
          "(?i)(\\d{1,4}[-/.]\\d\\d?[-/.]\\d{2,4}|\\d\\d?[- ][a-z]{3,9}[- ]\\d{2,4}"
              + "|[a-z]{3,9} \\d\\d?, \\d{4})([ T].*)?");
  private static final Pattern DATE_NAME = Pattern.compile("(?i:(^|[ _])dat(e|um)($|[ _]))|Date$");

  /** Spreadsheets count days from 1900. */
  private static final int SERIAL_DIGITS = 5;

  private final Field field;
  private final @Nullable RequiredType target;
  private final NumberReadings numbers;
  private final DateProfile dates;

  private boolean sawNull;
  private boolean sawEmpty;
  private long values;
  private long numberCount;
  private long dateCount;
  private long booleanCount;
  private boolean yesOrNo;

  /** The first value that is of no type but text, and whether others differ from it. */
  private @Nullable Cell word;

  private boolean variedWords;

  ColumnProfile(
      Field field,
      @Nullable RequiredType target,
      @Nullable DatePattern pattern,
      @Nullable DecimalMark mark) {
    this.field = field;
    this.target = target;
    numbers = new NumberReadings(field, target, mark);
    dates = new DateProfile(field, pattern);
  }

  void add(long position, @Nullable String text) {
    if (text == null) {
      sawNull = true;
    } else if (text.isBlank()) {
      sawEmpty = true;
    } else if (target == null) {
      infer(position, text);
    } else {
      check(position, text, target);
    }
  }

  private void infer(long position, String text) {
    values++;
    boolean number = numbers.add(position, text);
    boolean date = dates.add(position, text);
    numberCount += number ? 1 : 0;
    dateCount += date ? 1 : 0;
    if (number || date) {
      return;
    }
    if (Booleans.word(text) != null) {
      booleanCount++;
      yesOrNo = yesOrNo || text.trim().length() <= "yes".length();
    } else if (word == null) {
      word = new Cell(position, text);
    } else {
      variedWords = variedWords || !text.equals(word.text());
    }
  }

  private void check(long position, String text, RequiredType wanted) {
    switch (wanted.kind()) {
      case BOOLEAN -> {
        if (Booleans.lenient(text) == null) {
          throw field.badRow(
              new Cell(position, text), "is not true or false", wanted.remedy(field));
        }
      }
      case INTEGER, DECIMAL, DOUBLE -> {
        if (!numbers.add(position, text)) {
          DecimalMark mark = numbers.given();
          String problem =
              mark == DecimalMark.COMMA
                  ? "is not a number with a decimal comma"
                  : "is not a number";
          throw field.badRow(new Cell(position, text), problem, wanted.remedy(field));
        }
      }
      // A bad date is reported later, when the order of day and month is known.
      case DATE, TIMESTAMP, TIMESTAMPTZ -> dates.add(position, text);
      case TEXT -> checkText(position, text, wanted);
    }
  }

  private void checkText(long position, String text, RequiredType wanted) {
    DataType type = wanted.refined();
    if (type == null) {
      return;
    }
    try {
      Assignment.convert(text, new Column(field.name(), type, true));
    } catch (TacitException e) {
      throw field.badRow(
          new Cell(position, text),
          type.characters()
              ? "is too long for " + type
              : "is not a valid " + type + ", which is written as " + Conversions.form(type),
          wanted.remedy(field));
    }
  }

  NumberReadings numbers() {
    return numbers;
  }

  DateProfile dates() {
    return dates;
  }

  /** Whether the column is to be read as dates or timestamps. */
  boolean temporal() {
    if (target != null) {
      return RequiredType.temporal(target.kind());
    }
    // Under a pattern such as %Y%m%d, numbers are dates only if all of them are.
    return dates.looksLikeDates() && (numberCount < values || dates.matchesPattern());
  }

  ColumnReader settle(@Nullable DateOrder order, DecimalChoice decimals, Consumer<String> notes) {
    ColumnReader plain = settleKind(order, decimals, notes);
    DataType refined = target == null ? null : target.refined();
    if (refined == null) {
      return plain;
    }
    return plain.as(column(plain.column().type().like(refined)));
  }

  private ColumnReader settleKind(
      @Nullable DateOrder order, DecimalChoice decimals, Consumer<String> notes) {
    if (temporal()) {
      RequiredType wanted = target == null ? RequiredType.found(DataType.DATE) : target;
      return dates
          .choose(order, wanted.remedy(field))
          .settle(field, target, sawNull || sawEmpty, notes);
    }
    if (target == null ? values > 0 && numberCount == values : target.numeric()) {
      return settleNumbers(decimals.choose(numbers, notes), notes);
    }
    if (target == null) {
      return ColumnReader.of(column(inferredType(notes)));
    }
    return ColumnReader.of(
        column(target.kind() == Kind.BOOLEAN ? DataType.BOOLEAN : DataType.TEXT));
  }

  private ColumnReader settleNumbers(@Nullable NumberProfile reading, Consumer<String> notes) {
    if (reading == null) {
      return ColumnReader.of(column(DataType.TEXT));
    }
    if (target == null && 2 * dateCount >= values) {
      notes.accept("Column " + field + " is numeric because not every value fits --date-format.");
    }
    DataType type = target == null ? reading.infer(notes) : reading.settle(target, notes);
    if (target == null
        && type.numeric()
        && type.integerDigits() == SERIAL_DIGITS
        && DATE_NAME.matcher(field.name()).find()) {
      notes.accept(
          "Column %s is numeric. If these are a spreadsheet's serial dates, format the cells as dates and save it again."
              .formatted(field));
    }
    DataType rounding = target == null ? null : target.decimal();
    return ColumnReader.numbers(
        column(type), rounding == null ? type.scale() : rounding.scale(), reading.mark());
  }

  private Column column(DataType type) {
    return new Column(field.name(), type, sawNull || (sawEmpty && !type.characters()));
  }

  private DataType inferredType(Consumer<String> notes) {
    if (values == 0) {
      notes.accept(
          "Column " + field + " has no values and is VARCHAR. --type gives it another type.");
      return DataType.TEXT;
    }
    if (booleanCount == values) {
      if (yesOrNo) {
        notes.accept("Column " + field + " holds yes or no and is read as BOOLEAN.");
      }
      return DataType.BOOLEAN;
    }
    explainText(notes);
    return DataType.TEXT;
  }

  /** Speaks up where the user probably expects another type, since text sorts differently. */
  private void explainText(Consumer<String> notes) {
    long typed = Math.max(numberCount, Math.max(dateCount, booleanCount));
    if (word == null) {
      notes.accept("Column " + field + " is text because it mixes numbers, dates or Booleans.");
      return;
    }
    String remedy;
    if (OTHER_DATE.matcher(word.text()).matches()) {
      remedy = "If it is a date, give its form with --date-format, such as %m/%d/%y or %d-%b-%y";
    } else if (FORMATTED_NUMBER.matcher(word.text()).matches()) {
      remedy =
          "If it is a number, write it with no unit or brackets, any minus first, and the mark that"
              + " --decimal names";
    } else if (typed > 0 && (!variedWords || 2 * typed >= values)) {
      remedy =
          "If it marks a missing value, pass it to --null; if its line is not data, remove that";
    } else {
      return;
    }
    notes.accept(
        "Column %s is text because of %s. %s.".formatted(field, field.describe(word), remedy));
  }
}
