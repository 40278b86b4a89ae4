package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Lean;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sql.algebra.SqlWriter;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which of its default planes a column keeps: digits while it is narrow, a calendar for a
 * time, and limbs for a number that is no key. What it has lost, only a rebuild gives back.
 */
final class LeanPlanes {
  private static final BigDecimal DAY = BigDecimal.valueOf(Values.MICROS_PER_DAY);
  private static final BigDecimal HOUR = BigDecimal.valueOf(Values.MICROS_PER_DAY / 24);

  private LeanPlanes() {}

  /**
   * For a column that is not text, whose coding has just grown.
   *
   * @param serial whether it counts the rows of a new table
   */
  static Coding of(Coding old, Coding grown, boolean serial) {
    ColumnShape shape = grown.shape();
    Set<Role> roles = EnumSet.noneOf(Role.class);
    roles.addAll(shape.roles());
    if (shape.column().type().temporal()) {
      return roles.isEmpty() ? grown : onCalendar(old, grown);
    }
    if (shape.bits() > Lean.FILTER_BITS) {
      roles.remove(Role.FILTER);
      if (serial || shape.bits() > ColumnShape.MAX_BITS) {
        roles.remove(Role.SUM);
      }
    }
    return grown.withShape(shape.withPlanes(roles, Lean.PLAIN));
  }

  /** A sentence for each column that a change leaves with fewer of its default planes. */
  static Stream<String> losses(TableShape before, TableShape after) {
    return after.columns().stream()
        .filter(column -> column.lean() != null && before.rows() > 0)
        .filter(column -> !column.roles().containsAll(before.column(column.name()).roles()))
        .map(
            column ->
                ("Column %s outgrows its default planes, so the server can do less with it. SET"
                        + " ROLES gives planes of any width, and VACUUM %s gives these back if the"
                        + " stored values fit them.")
                    .formatted(column.name(), SqlWriter.name(after.name())));
  }

  /** Whole hours are a few planes more. A finer time of day gets none, and spoils no date. */
  private static Coding onCalendar(Coding old, Coding grown) {
    CalendarShape before = old.shape().calendar();
    List<Integer> years = grown.years();
    int bits = before == null ? 1 : before.yearBits();
    Integer first = old.sealedPart().firstYear();
    if (!years.isEmpty()
        && (first == null || years.get(0) < first || years.get(1) - first >= 1 << bits)) {
      first = years.get(0);
      bits = Math.max(bits, Integer.SIZE - Integer.numberOfLeadingZeros(years.get(1) - first));
    }
    if (bits > Lean.FILTER_BITS) {
      return grown.withShape(grown.shape().withPlanes(List.of(), Lean.PLAIN));
    }
    boolean hours = grown.step().compareTo(HOUR) == 0;
    CalendarShape calendar =
        new CalendarShape(
            bits,
            hours ? CalendarShape.Unit.HOUR : CalendarShape.Unit.DAY,
            hours || grown.step().compareTo(DAY) == 0);
    return new Coding(
        grown.shape().withPlanes(grown.shape().roles(), new Lean(calendar)),
        grown.sealedPart().withFirstYear(first),
        null);
  }
}
