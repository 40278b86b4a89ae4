package dev.tacit.files;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Settles each column's decimal mark. A column's own values come first. Where they allow both, as
 * 1,234 does, the file's other columns decide, and then what is usual for its delimiter.
 */
final class DecimalChoice {
  private static final String OPTIONS = "--decimal point or --decimal comma";

  private final @Nullable DecimalMark usual;

  /** For each mark that the file surely uses, the value that shows it, in words. */
  private final Map<DecimalMark, String> proofs = new EnumMap<>(DecimalMark.class);

  /** Whether some column may have a decimal comma, though it may be something else. */
  private boolean hintOfComma;

  DecimalChoice(List<NumberReadings> columns, @Nullable DecimalMark usual) {
    this.usual = usual;
    for (DecimalMark mark : List.of(DecimalMark.POINT, DecimalMark.COMMA)) {
      for (NumberReadings column : columns) {
        Cell proof = column.proof(mark);
        if (proof != null && (mark == DecimalMark.POINT || surelyComma(column))) {
          proofs.putIfAbsent(mark, column.field().describe(proof) + " in column " + column.field());
        } else if (proof != null) {
          hintOfComma |= column.under(mark).fraction() != null;
        }
      }
    }
  }

  /** Where points are usual, 1,2 is as likely a list, and 192.168.100.200 an address. */
  private boolean surelyComma(NumberReadings column) {
    NumberProfile comma = column.under(DecimalMark.COMMA);
    boolean open = usual == null && !proofs.containsKey(DecimalMark.POINT);
    return usual == DecimalMark.COMMA
        || column.mustBeNumbers()
        || (comma.fraction() != null && (open || comma.grouped() != null));
  }

  /**
   * The reading of a column in which each value is a number under some mark.
   *
   * @return null, after a note, if the column is better left as text
   */
  @Nullable NumberProfile choose(NumberReadings column, Consumer<String> notes) {
    DecimalMark given = column.given();
    if (given != null) {
      return column.under(given);
    }
    Field field = column.field();
    Cell notPoint = column.under(DecimalMark.POINT).miss();
    Cell notComma = column.under(DecimalMark.COMMA).miss();
    if (notPoint == null) {
      Cell disputed = notComma == null ? column.disputed() : null;
      boolean code = !column.mustBeNumbers() && column.under(DecimalMark.POINT).hasLeadingZero();
      return column.under(
          disputed == null || code ? DecimalMark.POINT : settle(field, disputed, notes));
    }
    if (notComma != null) {
      String clash = "is written with another decimal mark than " + field.describe(notComma);
      if (column.mustBeNumbers()) {
        throw field.badRow(notPoint, clash, "Write the numbers one way");
      }
      notes.accept(
          "Column %s is text because %s %s.".formatted(field, field.describe(notPoint), clash));
      return null;
    }
    if (surelyComma(column) || proofs.containsKey(DecimalMark.COMMA)) {
      return column.under(DecimalMark.COMMA);
    }
    notes.accept(
        "Column %s is text because of %s. If it is a number, pass --decimal comma."
            .formatted(field, field.describe(notPoint)));
    return null;
  }

  private DecimalMark settle(Field field, Cell disputed, Consumer<String> notes) {
    boolean plain = disputed.text().indexOf(',') < 0;
    String subject =
        "Column " + field + " could have a decimal point or comma, and is read with a ";
    if (proofs.size() == 1) {
      Map.Entry<DecimalMark, String> proof = proofs.entrySet().iterator().next();
      if (!(plain && usual == DecimalMark.POINT && proof.getKey() == usual)) {
        notes.accept(
            subject + proof.getKey() + " because of " + proof.getValue() + "; see --decimal.");
      }
      return proof.getKey();
    }
    if (proofs.isEmpty() && !hintOfComma && (usual == null ? plain : usual == DecimalMark.POINT)) {
      // 1.234 between commas is what a clean file has, and needs no remark.
      if (usual == null || !plain) {
        notes.accept(subject + "point. If that is wrong, pass --decimal comma.");
      }
      return DecimalMark.POINT;
    }
    throw field.badRow(
        disputed,
        "could have a decimal mark or a thousands separator, and the file's other numbers do not"
            + " settle it",
        "Pass " + OPTIONS);
  }
}
