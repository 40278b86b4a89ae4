package dev.tacit.protocol.encrypted;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The planes that a column gets by default. They have smaller digits and fewer primes than those of
 * a role that was asked for, and a column that outgrows them loses them.
 *
 * @param calendar for a date or time with planes
 */
public record Lean(@Nullable CalendarShape calendar) {
  public static final Lean PLAIN = new Lean(null);

  /** The widest column that gets digits. */
  public static final int FILTER_BITS = 8;

  /** Two of these still multiply within a slot. */
  static final int LIMB_BITS = ColumnShape.WORD_BITS / 2;

  /** These take 1.5 planes a bit, where digits of three take 2.3. */
  private static final int DIGIT_BITS = 2;

  /** What a product of two limbs needs below it. */
  private static final int LIMB_LEVEL = 3;

  List<Integer> digitWidths(int bits) {
    return (calendar == null ? Stream.of(bits) : calendar.fieldWidths())
        .flatMap(
            field ->
                IntStream.iterate(field, rest -> rest > 0, rest -> rest - DIGIT_BITS)
                    .mapToObj(rest -> Math.min(rest, DIGIT_BITS)))
        .toList();
  }

  /**
   * A comparison takes a level for each doubling of its digits, so all columns leave about the same
   * room for the rest of a query. Limbs enter only its last products.
   */
  static int level(int depth, int digits) {
    int saved = digits == 0 ? 4 : digits == 1 ? 3 : digits == 2 ? 2 : digits <= 4 ? 1 : 0;
    return Math.max(Math.min(depth, LIMB_LEVEL), depth - saved);
  }
}
