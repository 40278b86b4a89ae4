package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Typing.call;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * TIMESTAMPTZ. Whatever needs a calendar becomes the same operation on the clocks of a zone, which
 * the expression then names as its last argument.
 */
public final class Instants {
  private static final Set<Builtin> FIELDS =
      EnumSet.of(
          Builtin.YEAR,
          Builtin.QUARTER_OF_YEAR,
          Builtin.MONTH,
          Builtin.WEEK_OF_YEAR,
          Builtin.DAY,
          Builtin.DAY_OF_WEEK,
          Builtin.DAY_OF_YEAR,
          Builtin.HOUR,
          Builtin.MINUTE,
          Builtin.MICROS_OF_MINUTE);

  private static final Set<Builtin> TRUNCATIONS =
      EnumSet.range(Builtin.START_OF_YEAR, Builtin.START_OF_SECOND);

  private static final Set<Builtin> WITHIN_DAY =
      EnumSet.range(Builtin.START_OF_HOUR, Builtin.START_OF_SECOND);

  private static final Literal UTC = named(ZoneOffset.UTC);

  private Instants() {}

  static Literal session() {
    return named(SessionZone.current());
  }

  public static boolean isUtc(Expr zone) {
    return zone(zone).filter(named -> named.normalized().equals(ZoneOffset.UTC)).isPresent();
  }

  private static Literal named(ZoneId zone) {
    return new Literal(zone.getId(), DataType.TEXT);
  }

  /** A call on an instant, if it depends on the session's zone. */
  static Optional<Expr> inSession(Builtin builtin, List<Expr> args) {
    Expr instant = args.get(0);
    Literal zone = session();
    boolean fixed = offset(zone).isPresent();
    if (FIELDS.contains(builtin)) {
      return Optional.of(call(builtin, call(Builtin.WALL_TIME, instant, zone)));
    } else if (TRUNCATIONS.contains(builtin)) {
      return Optional.of(truncate(builtin, instant, zone));
    } else if (builtin == Builtin.ADD_DAYS && !fixed) {
      return Optional.of(call(Builtin.ADD_WALL_SECONDS, instant, args.get(1), zone));
    } else if (builtin != Builtin.ADD_MONTHS) {
      return Optional.empty();
    }
    return Optional.of(
        fixed
            ? call(
                Builtin.INSTANT_OF,
                call(builtin, call(Builtin.WALL_TIME, instant, zone), args.get(1)),
                zone)
            : call(Builtin.ADD_WALL_MONTHS, instant, args.get(1), zone));
  }

  private static Expr truncate(Builtin start, Expr instant, Expr zone) {
    Expr truncated = call(start, call(Builtin.WALL_TIME, instant, zone));
    // An hour that the clocks repeat is two hours, so a part of a day keeps its own offset.
    return WITHIN_DAY.contains(start) && offset(zone).isEmpty()
        ? call(
            Builtin.ADD_SECONDS,
            call(Builtin.INSTANT_OF, truncated, UTC),
            call(Builtin.NEGATE, ahead(instant, zone)))
        : call(Builtin.INSTANT_OF, truncated, zone);
  }

  /** AT TIME ZONE: the instant of a timestamp there, or the clock there at an instant. */
  public static Expr atTimeZone(Expr time, Expr zone) {
    return time.type().equals(DataType.TIMESTAMP)
        ? call(Builtin.INSTANT_OF, time, id(zone))
        : call(Builtin.WALL_TIME, Typing.cast(time, DataType.TIMESTAMPTZ), id(zone));
  }

  /** The seconds that the session's clocks are ahead of UTC. */
  public static Expr sessionOffset(Expr instant) {
    return Typing.cast(ahead(instant, session()), NumberTypes.ANY_DECIMAL);
  }

  private static Expr ahead(Expr instant, Expr zone) {
    Expr micros =
        call(
            Builtin.SUBTRACT,
            call(Builtin.EPOCH_MICROS, call(Builtin.WALL_TIME, instant, zone)),
            call(Builtin.EPOCH_MICROS, instant));
    return call(Builtin.DIVIDE, micros, Typing.integer(1_000_000));
  }

  private static Expr id(Expr zone) {
    return Typing.folded(call(Builtin.ZONE_ID, zone));
  }

  /** The offset of a zone that is written in the expression and never changes its clocks. */
  private static Optional<ZoneOffset> offset(Expr zone) {
    return rules(zone).filter(ZoneRules::isFixedOffset).map(r -> r.getOffset(Instant.EPOCH));
  }

  /** Whether it is a conversion between instants and the clocks of a zone that is written in it. */
  public static boolean converts(Expr value) {
    return (value.is(Builtin.WALL_TIME) || value.is(Builtin.INSTANT_OF))
        && rules(value.args().get(1)).isPresent();
  }

  /** Whether it is a conversion that never swaps two values. */
  public static boolean keepsOrder(Expr value) {
    return converts(value)
        && (offset(value.args().get(1)).isPresent()
            || value.args().get(0).type().equals(DataType.DATE));
  }

  /** Whether it reads the clocks of a zone that never went back into the day before. */
  public static boolean keepsOrderOfDays(Expr value) {
    return value.is(Builtin.WALL_TIME)
        && rules(value.args().get(1)).stream()
            .anyMatch(rules -> rules.getTransitions().stream().noneMatch(Instants::undoesMidnight));
  }

  private static boolean undoesMidnight(ZoneOffsetTransition change) {
    return change
        .getDateTimeAfter()
        .toLocalDate()
        .isBefore(change.getDateTimeBefore().minusNanos(1).toLocalDate());
  }

  /** Empty unless the zone is written in the expression. */
  public static Optional<ZoneId> zone(Expr zone) {
    return zone instanceof Literal literal && literal.value() instanceof String id
        ? Optional.of(zone.equals(UTC) ? ZoneOffset.UTC : Zones.option(id))
        : Optional.empty();
  }

  private static Optional<ZoneRules> rules(Expr zone) {
    return zone(zone).map(ZoneId::getRules);
  }
}
