package dev.tacit.sdk.file;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a column's values have in common when read as numbers. */
final class NumberProfile {
  private final Field field;
  private final @Nullable Target target;
  private final NumberScanner number = new NumberScanner();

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

  NumberProfile(Field field, @Nullable Target target) {
    this.field = field;
    this.target = target;
    if (target != null && target.existing() != null) {
      integerDigits = target.existing().integerDigits();
      scale = target.existing().scale();
      fitsLong = target.existing().kind() == Kind.INTEGER;
    }
  }

  /** Takes the value in if it is a number. */
  boolean add(long position, String text) {
    if (!number.scan(text)) {
      return false;
    }
    if (target != null && target.decimal() != null) {
      round(position, text, target.decimal());
      return true;
    }
    if (target != null && target.asked() && target.kind() == Kind.INTEGER && !number.fitsLong()) {
      throw field.badRow(
          new Cell(position, text),
          "does not fit BIGINT",
          "Correct it, or use " + field.typeOption("DECIMAL"));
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

  private void round(long position, String text, DataType type) {
    boolean fits = number.integerDigits() <= type.integerDigits();
    if (fits && number.scale() > type.scale()) {
      rounded++;
      // Rounding can carry into a new digit, as 9.995 does.
      fits = number.toDecimal(type.scale()).precision() <= type.precision();
    }
    if (!fits) {
      throw field.badRow(
          new Cell(position, text),
          "does not fit " + type,
          "Correct it, or give --type more digits before the point");
    }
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
    if (exponent != null && !surelyQuantity) {
      notes.accept(
          "Column %s is numeric, taking %s to have an exponent. For codes, use %s."
              .formatted(field, field.describe(exponent), field.typeOption("VARCHAR")));
    }
    // 10.00 is not an integer to SQL: dividing it must not truncate.
    return narrowest(writtenWhole);
  }

  /** The type of a column whose target is numeric. */
  DataType settle(Target wanted, Consumer<String> notes) {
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
