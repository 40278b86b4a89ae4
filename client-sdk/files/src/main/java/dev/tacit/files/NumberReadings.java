package dev.tacit.files;

import org.jspecify.annotations.Nullable;

/** Tries a column's values under both decimal marks at once, to choose when all are seen. */
final class NumberReadings {
  private final Field field;
  private final @Nullable RequiredType target;
  private final @Nullable DecimalMark given;
  private final NumberProfile point;
  private final NumberProfile comma;

  /** Tries only the given mark, if there is one. */
  NumberReadings(Field field, @Nullable RequiredType target, @Nullable DecimalMark given) {
    this.field = field;
    this.target = target;
    this.given = given;
    point = new NumberProfile(field, target, DecimalMark.POINT);
    comma = new NumberProfile(field, target, DecimalMark.COMMA);
  }

  /** Takes the value in, and says whether it is a number under either mark. */
  boolean add(long position, String text) {
    boolean number = given != DecimalMark.COMMA && point.add(position, text);
    if (given != DecimalMark.POINT && (!number || comma.miss() == null)) {
      number |= number ? comma.addAfter(point, position, text) : comma.add(position, text);
    }
    return number;
  }

  Field field() {
    return field;
  }

  /** Whether an option or the table says that these are numbers. */
  boolean mustBeNumbers() {
    return target != null;
  }

  @Nullable DecimalMark given() {
    return given;
  }

  NumberProfile under(DecimalMark mark) {
    return mark == DecimalMark.POINT ? point : comma;
  }

  boolean fits(DecimalMark mark) {
    return under(mark).miss() == null;
  }

  /** The value that only this mark can read, if it reads all the others and they are not codes. */
  @Nullable Cell proof(DecimalMark mark) {
    return given == null && fits(mark) && !under(mark).hasLeadingZero()
        ? under(mark.other()).miss()
        : null;
  }

  /** A value that the marks read differently, given that both read every value. */
  @Nullable Cell disputed() {
    return comma.fraction() != null ? comma.fraction() : point.fraction();
  }
}
