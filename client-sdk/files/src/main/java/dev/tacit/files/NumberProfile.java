package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a column's values have in common when read as numbers with one decimal mark. */
final class NumberProfile {
  private final Field field;
  private final @Nullable RequiredType target;
  private final DecimalMark mark;
  private final NumberScanner own = new NumberScanner();

  /** That of the latest value. */
  private NumberScanner number = own;

  private final Spellings spellings;

  private int integerDigits;
  private int scale;
  private long rounded;
  private boolean writtenWhole = true;
  private boolean fitsLong = true;
  private boolean surelyQuantity;
  private @Nullable Cell leadingZero;
  private @Nullable Cell possibleCode;
  private @Nullable Cell exponent;
  private @Nullable Cell tooWide;
  private @Nullable Cell miss;
  private @Nullable Cell fraction;
  private @Nullable Cell grouped;

  /** Kept until this reading is chosen, since the value may fit under the other mark. */
  private @Nullable TacitException misfit;

  NumberProfile(Field field, @Nullable RequiredType target, DecimalMark mark) {
    this.mark = mark;
    this.field = field;
    this.target = target;
    spellings = new Spellings(field);
    if (target != null && target.existing() != null) {
      integerDigits = target.existing().integerDigits();
      scale = target.existing().scale();
      fitsLong = target.existing().kind() == Kind.INTEGER;
    }
  }

  /** Takes the value in if it is a number. */
  boolean add(long position, String text) {
    number = own;
    if (number.scan(text, mark)) {
      return take(position, text);
    }
    if (miss == null) {
      miss = new Cell(position, text);
    }
    return false;
  }

  /** The same for a value that another mark has just read. A whole number is alike under both. */
  boolean addAfter(NumberProfile other, long position, String text) {
    if (other.number.hasFraction() || !other.number.plain().equals(text)) {
      return add(position, text);
    }
    number = other.number;
    return take(position, text);
  }

  private boolean take(long position, String text) {
    if (fraction == null && number.hasFraction()) {
      fraction = new Cell(position, text);
    }
    if (grouped == null && number.grouped()) {
      grouped = new Cell(position, text);
    }
    if (misfit != null) {
      return true;
    }
    if (target != null && target.refined() != null && !fits(target.refined())) {
      misfit =
          field.badRow(
              new Cell(position, text),
              "does not fit " + target.refined(),
              "Correct it, or load a new table with "
                  + field.typeOption(target.kind() == Kind.DOUBLE ? "DOUBLE" : "DECIMAL"));
      return true;
    }
    if (target != null && target.kind() == Kind.DOUBLE) {
      if (!number.fitsDouble()) {
        misfit =
            field.badRow(
                new Cell(position, text),
                "is outside the range of DOUBLE PRECISION",
                target.remedy(field));
      }
      return true;
    }
    if (target != null && target.decimal() != null) {
      round(position, text, target.decimal());
      return true;
    }
    if (target != null && target.asked() && target.kind() == Kind.INTEGER && !number.fitsLong()) {
      misfit =
          field.badRow(
              new Cell(position, text),
              "does not fit BIGINT",
              "Correct it, or use " + field.typeOption("DECIMAL"));
    }
    if (miss == null) {
      spellings.add(position, text, number);
    }
    integerDigits = Math.max(integerDigits, number.integerDigits());
    scale = Math.max(scale, number.scale());
    writtenWhole &= number.writtenWhole();
    fitsLong = fitsLong && number.fitsLong();
    surelyQuantity |= number.surelyQuantity();
    if (tooWide == null && integerDigits + scale > DataType.MAX_PRECISION) {
      tooWide = new Cell(position, text);
    }
    if (leadingZero == null && number.leadingZero()) {
      leadingZero = new Cell(position, text);
    }
    if (possibleCode == null && number.possiblyCode()) {
      possibleCode = new Cell(position, text);
    }
    if (exponent == null && number.hasExponent()) {
      exponent = new Cell(position, text);
    }
    return true;
  }

  private boolean fits(DataType narrow) {
    if (narrow.is(Declared.NUMERIC)) {
      return true;
    } else if (!narrow.floating()) {
      return number.fitsLong() && Conversions.fits(BigDecimal.valueOf(number.toLong()), narrow);
    }
    float near = number.fitsDouble() ? (float) number.toDouble() : Float.NaN;
    return Float.isFinite(near) && (near != 0 || number.toDouble() == 0);
  }

  private void round(long position, String text, DataType type) {
    boolean fits = number.integerDigits() <= type.integerDigits();
    if (fits && number.scale() > type.scale()) {
      rounded++;
      // Rounding can carry into a new digit, as 9.995 does.
      fits = number.toDecimal(type.scale()).precision() <= type.precision();
    }
    if (!fits) {
      misfit =
          field.badRow(
              new Cell(position, text),
              "does not fit " + type,
              "Correct it, or give --type more digits before the point");
    }
  }

  DecimalMark mark() {
    return mark;
  }

  /** The first value that is not a number under this mark. */
  @Nullable Cell miss() {
    return miss;
  }

  /** The first value with a decimal mark. */
  @Nullable Cell fraction() {
    return fraction;
  }

  /** The first value with thousands separators. */
  @Nullable Cell grouped() {
    return grouped;
  }

  boolean hasLeadingZero() {
    return leadingZero != null;
  }

  /** Shows how a value was read, if it is not written as SQL writes it. */
  private void noteMarks(Consumer<String> notes) {
    Cell example = grouped == null && mark == DecimalMark.COMMA ? fraction : grouped;
    if (example != null && number.scan(example.text(), mark)) {
      notes.accept(
          "Column %s has %s: %s is read as %s."
              .formatted(
                  field,
                  grouped == null ? "a decimal comma" : "thousands separators",
                  field.describe(example),
                  number.plain()));
    }
  }

  private void noteMerged(Consumer<String> notes) {
    spellings
        .merged()
        .ifPresent(
            merged ->
                notes.accept(
                    "Column %s is numeric, so %s. To keep them apart, make the table with %s."
                        .formatted(field, merged, field.typeOption("VARCHAR"))));
  }

  /** The type of a column that has no target and holds only numbers; codes stay text. */
  DataType infer(Consumer<String> notes) {
    Cell code = leadingZero != null || surelyQuantity ? leadingZero : possibleCode;
    if (code != null) {
      notes.accept(
          "Column %s is text because %s looks like a code. For numbers, use %s."
              .formatted(
                  field, field.describe(code), field.typeOption(fitsLong ? "BIGINT" : "DECIMAL")));
      return DataType.TEXT;
    }
    Optional<String> versions = spellings.againstNumbers();
    if (versions.isPresent()) {
      notes.accept(
          "Column %s is text because %s, and it may hold versions. For numbers, use %s."
              .formatted(field, versions.get(), field.typeOption("DECIMAL")));
      return DataType.TEXT;
    }
    noteMerged(notes);
    if (exponent != null && !surelyQuantity) {
      notes.accept(
          "Column %s is numeric, taking %s to have an exponent. For codes, use %s."
              .formatted(field, field.describe(exponent), field.typeOption("VARCHAR")));
    }
    noteMarks(notes);
    // 10.00 is not an integer to SQL: dividing it must not truncate.
    return narrowest(writtenWhole);
  }

  /** The type of a column whose target is numeric. */
  DataType settle(RequiredType wanted, Consumer<String> notes) {
    if (misfit != null) {
      throw misfit;
    }
    noteMarks(notes);
    if (wanted.kind() == Kind.DOUBLE) {
      return DataType.DOUBLE;
    }
    if (wanted.existing() != null && !wanted.asked()) {
      noteMerged(notes);
    }
    DataType asked = wanted.decimal();
    if (asked == null) {
      return narrowest(wanted.kind() == Kind.INTEGER);
    }
    if (rounded > 0) {
      notes.accept("Rounded %d value(s) of column %s to fit %s.".formatted(rounded, field, asked));
    }
    DataType type = wanted.existing() == null ? asked : asked.widen(wanted.existing());
    if (type.precision() > DataType.MAX_PRECISION) {
      throw Refusals.badOption(
          "Column %s is %s in the table, and with %s it needs more than 38 digits. Give --type fewer."
              .formatted(field, wanted.existing(), asked));
    }
    return type;
  }

  private DataType narrowest(boolean preferInteger) {
    if (tooWide != null) {
      int places = Math.min(scale, DataType.MAX_PRECISION - integerDigits);
      List<String> remedies = new ArrayList<>();
      if (target == null || target.existing() == null) {
        remedies.add("keep every digit as text with " + field.typeOption("VARCHAR"));
        remedies.add("keep 15 to 17 with " + field.typeOption("DOUBLE"));
      }
      if (places >= 0) {
        remedies.add("round with " + field.typeOption("DECIMAL(38," + places + ")"));
      }
      if (remedies.isEmpty()) {
        remedies.add("reload the table with --replace and " + field.typeOption("VARCHAR"));
      }
      throw field.badRow(
          tooWide,
          "makes the column need more than 38 digits",
          "Correct it, or " + String.join(", or ", remedies));
    }
    int precision = Math.max(1, integerDigits + scale);
    return preferInteger && fitsLong
        ? DataType.integer(precision)
        : DataType.decimal(precision, scale);
  }
}
