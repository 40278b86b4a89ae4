package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.Position;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A constant, a list of them or a pattern, which never leaves the client unencrypted. */
public final class Secret {
  private final List<Expr.Literal> items;
  private final @Nullable LikePattern pattern;
  private final Position position;
  private final ListType listType;
  private final @Nullable Function<List<@Nullable Object>, @Nullable Boolean> test;

  private final boolean hasNull;
  private final Supplier<List<Object>> sorted =
      Suppliers.memoize(() -> values().stream().sorted(Values::compare).toList());

  /** A pattern's one item is its text, and only says whether it is NULL. */
  public Secret(List<Expr.Literal> items, @Nullable LikePattern pattern, Position position) {
    this(items, pattern, position, ListType.AS_WRITTEN, null);
  }

  private Secret(
      List<Expr.Literal> items,
      @Nullable LikePattern pattern,
      Position position,
      ListType listType,
      @Nullable Function<List<@Nullable Object>, @Nullable Boolean> test) {
    this.listType = listType;
    this.items = items;
    this.pattern = pattern;
    this.position = position;
    this.test = test;
    this.hasNull = items.stream().anyMatch(item -> item.value() == null);
  }

  /** A secret that the client computed. */
  public static Secret of(@Nullable Object value, DataType type) {
    return new Secret(List.of(new Expr.Literal(value, type)), null, Position.START);
  }

  /** A secret that is a condition on a tuple of values. */
  public static Secret ofTest(Function<List<@Nullable Object>, @Nullable Boolean> test) {
    return new Secret(List.of(), null, Position.START, ListType.AS_WRITTEN, test);
  }

  /** The same items as those of a written list. */
  public Secret listed(ListType type) {
    return new Secret(items, pattern, position, type, test);
  }

  /** The secret's condition on a tuple; null is SQL's unknown. */
  public @Nullable Boolean passes(List<@Nullable Object> tuple) {
    return requireNonNull(test).apply(tuple);
  }

  /** A secret that is a list of codes. */
  public static Secret ofCodes(List<BigInteger> codes) {
    return new Secret(
        codes.stream()
            .map(code -> Typing.literal(new BigDecimal(code), DataType.Kind.INTEGER))
            .toList(),
        null,
        Position.START);
  }

  /** The secret in the type of what it is compared with; its own spelling never sets the type. */
  public Secret comparedWith(DataType type, Comparison comparison) {
    return new Secret(
        items.stream()
            .map(
                item ->
                    position.locate(
                        () -> convert((Expr.Literal) listType.item(item, type), type, comparison)))
            .toList(),
        pattern,
        position);
  }

  private static Expr.Literal convert(Expr.Literal item, DataType type, Comparison comparison) {
    if (type.is(Declared.SPAN)) {
      Expr interval = Typing.cast(convert(item, DataType.INTERVAL, comparison), DataType.INTERVAL);
      return (Expr.Literal) Intervals.span(interval);
    }
    if (item.value() instanceof String text && item.type().characters()) {
      if (item.type().is(Declared.CHAR) && type.equals(DataType.TEXT) && !comparison.pattern()) {
        throw Unification.mixedCharacters();
      }
      return new Expr.Literal(Conversions.parse(text, type), type);
    }
    if (item.value() != null && !item.type().sameFamily(type)) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "A constant of type "
              + (item.type().heldAsText() ? item.type() : item.type().kind())
              + " cannot be compared with "
              + type
              + ". Write it as that type; text takes single quotes.");
    }
    if (type.floating() || type.equals(DataType.TIMESTAMPTZ)) {
      return (Expr.Literal) Typing.cast(item, type.floating() ? DataType.DOUBLE : type);
    } else if (item.value() instanceof Instant instant) {
      return new Expr.Literal(
          Zones.bound(instant, type.kind(), SessionZone.current()), DataType.TIMESTAMP);
    }
    return item.type().floating() && item.value() instanceof BigDecimal number
        ? Typing.literal(DoubleMath.bound(number, comparison, type.scale()), DataType.Kind.DECIMAL)
        : item;
  }

  /** The items that are not NULL. */
  public List<Object> values() {
    return items.stream().map(Expr.Literal::value).filter(Objects::nonNull).toList();
  }

  public boolean hasNull() {
    return hasNull;
  }

  /** The only item. */
  public @Nullable Object value() {
    return items.get(0).value();
  }

  /** Compares a value with the secret; null is SQL's unknown. */
  public @Nullable Boolean test(Comparison comparison, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (comparison.list() && Collections.binarySearch(sorted.get(), value, Values::compare) >= 0) {
      return comparison == Comparison.IN;
    }
    if (hasNull()) {
      return null;
    }
    return switch (comparison) {
      case PASSES, FAILS -> throw new IllegalArgumentException("a test takes a tuple");
      case IN, NOT_IN -> comparison == Comparison.NOT_IN;
      case LIKE, NOT_LIKE ->
          requireNonNull(pattern).matches((String) value) == (comparison == Comparison.LIKE);
      case LESS, AT_LEAST ->
          (Values.compare(value, requireNonNull(value())) < 0) == (comparison == Comparison.LESS);
      case GREATER, AT_MOST ->
          (Values.compare(value, requireNonNull(value())) > 0)
              == (comparison == Comparison.GREATER);
    };
  }

  @Override
  public String toString() {
    return "Secret[redacted]";
  }
}
