package dev.tacit.sql.change;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.SessionZone;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fixes the instants in SQL that is stored, so that no later session reads them in its own time
 * zone.
 */
public final class ZonedLiterals {
  /** No place has it. */
  private static final ZoneId ELSEWHERE = ZoneOffset.ofHoursMinutes(13, 17);

  private ZonedLiterals() {}

  /**
   * Gives each text that stands for an instant the offset of this session.
   *
   * @param meaning the expressions and the constants that some SQL comes to
   */
  public static String fix(String sql, Function<String, List<?>> meaning) {
    // It fails here if it is not valid.
    List<?> unused = meaning.apply(sql);
    Function<String, List<?>> here = text -> attempt(meaning, text);
    Function<String, List<?>> there = text -> SessionZone.within(ELSEWHERE, () -> here.apply(text));
    String fixed = sql;
    if (!same(() -> here.apply(sql), () -> there.apply(sql))) {
      for (SqlText.Token token :
          Lists.reverse(SqlText.tokens(sql).filter(SqlText.Token::constant).toList())) {
        String instant = instant(token);
        String head = fixed.substring(0, token.start());
        String tail = fixed.substring(token.end());
        // Expressions have their positions, so the two must be as long.
        String before = head + Strings.padEnd(token.text(), instant.length(), ' ') + tail;
        String after = head + Strings.padEnd(instant, token.text().length(), ' ') + tail;
        if (!before.equals(after)
            && same(() -> here.apply(before), () -> here.apply(after))
            && !same(() -> there.apply(before), () -> there.apply(after))) {
          fixed = after;
        }
      }
    }
    return fixed;
  }

  /** What follows from the present time, and moves on meanwhile, is left out. */
  private static boolean same(Supplier<List<?>> one, Supplier<List<?>> other) {
    List<?> first = one.get();
    List<?> second = other.get();
    List<?> again = one.get();
    return first.size() == second.size()
        && first.size() == again.size()
        && IntStream.range(0, first.size())
            .allMatch(
                i ->
                    !Objects.equals(first.get(i), again.get(i))
                        || Objects.equals(first.get(i), second.get(i)));
  }

  public static List<?> meaning(Resolved query, List<Secret> secrets) {
    return Stream.concat(Stream.of(query.block()), query.bind(secrets).stream().map(Secret::values))
        .toList();
  }

  private static List<?> attempt(Function<String, List<?>> meaning, String sql) {
    try {
      return meaning.apply(sql);
    } catch (TacitException e) {
      return List.of();
    }
  }

  /** The token as it is, unless it can be read as an instant. */
  private static String instant(SqlText.Token token) {
    try {
      return Defaults.of(token.text()).get().value() instanceof String text
          ? SqlWriter.quote(Conversions.parse(text, DataType.TIMESTAMPTZ).toString())
          : token.text();
    } catch (TacitException e) {
      return token.text();
    }
  }
}
