package dev.tacit.planner.cube;

import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.type.Zones;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;

/**
 * Lends DuckDB the time zones of Java, so that a conversion has one meaning wherever it is
 * computed.
 */
public final class ZoneFunctions {
  /** By name. Each takes and gives microseconds since 1970, and takes the number of a zone. */
  public static final Map<String, LongBinaryOperator> ALL =
      Map.of(
          Builtin.WALL_TIME.name(), ZoneFunctions::wallTime,
          Builtin.INSTANT_OF.name(), ZoneFunctions::instantOf);

  private static final long MICROS = 1_000_000;
  private static final List<ZoneId> REGIONS =
      ZoneId.getAvailableZoneIds().stream().map(ZoneId::of).toList();

  private ZoneFunctions() {}

  /** SQL for WALL_TIME or INSTANT_OF of a TIMESTAMP. */
  static String sql(Builtin conversion, String time, ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset fixed) {
      String sign = conversion == Builtin.WALL_TIME ? " + " : " - ";
      return "(" + time + sign + "to_seconds(" + fixed.getTotalSeconds() + "))";
    }
    return "make_timestamp("
        + conversion
        + "(epoch_us("
        + time
        + "), "
        + REGIONS.indexOf(zone)
        + "))";
  }

  private static long wallTime(long micros, long zone) {
    Instant instant = Instant.ofEpochSecond(Math.floorDiv(micros, MICROS));
    return micros
        + REGIONS.get((int) zone).getRules().getOffset(instant).getTotalSeconds() * MICROS;
  }

  private static long instantOf(long micros, long zone) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS), 0, ZoneOffset.UTC);
    return Zones.instant(time, REGIONS.get((int) zone)).getEpochSecond() * MICROS
        + Math.floorMod(micros, MICROS);
  }
}
