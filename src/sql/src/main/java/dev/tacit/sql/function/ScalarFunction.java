package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function that is NULL when an argument is. This is all that Tacit needs to know of one, to
 * compute it on the client, on public tables and on encrypted ones. Several may share a name, and
 * the first that takes the arguments' types is called.
 *
 * @param name in upper case
 * @param type its result, from the type of its first argument
 * @param duckDb DuckDB's spelling of the same value, as a format with the arguments in order. It
 *     must never fail. With null, Java computes it on the service too
 */
public record ScalarFunction(
    String name,
    List<Argument> takes,
    UnaryOperator<DataType> type,
    Function<Arguments, @Nullable Object> value,
    @Nullable String duckDb,
    Set<Trait> traits) {

  /** What holds of some functions only. */
  public enum Trait {
    /** Tacit writes it, in templates and in the views that it suggests, and a query cannot. */
    INTERNAL,
    /**
     * It has a value for all arguments that pass their {@link Argument#check}, within the limits on
     * size. So it may be computed for rows that a query does not select.
     */
    NEVER_FAILS,
    /** It can be NULL although no argument is. */
    MAY_BE_NULL
  }

  ScalarFunction(
      String name,
      List<Argument> takes,
      UnaryOperator<DataType> type,
      Function<Arguments, @Nullable Object> value,
      @Nullable String duckDb) {
    this(name, takes, type, value, duckDb, duckDb == null ? Set.of() : Set.of(Trait.NEVER_FAILS));
  }

  static ScalarFunction of(
      String name, DataType type, Function<Arguments, @Nullable Object> value, Argument... takes) {
    return new ScalarFunction(name, List.of(takes), first -> type, value, null);
  }

  ScalarFunction inDuckDb(String format) {
    return new ScalarFunction(name, takes, type, value, format, traits).neverFails();
  }

  ScalarFunction internal() {
    return with(Trait.INTERNAL);
  }

  ScalarFunction neverFails() {
    return with(Trait.NEVER_FAILS);
  }

  ScalarFunction mayBeNull() {
    return with(Trait.MAY_BE_NULL);
  }

  /** This function, and itself without each further argument past the first {@code required}. */
  Stream<ScalarFunction> optionalAfter(int required) {
    return IntStream.rangeClosed(required, takes.size())
        .mapToObj(
            count -> new ScalarFunction(name, takes.subList(0, count), type, value, null, traits));
  }

  private ScalarFunction with(Trait trait) {
    Set<Trait> more = EnumSet.of(trait);
    more.addAll(traits);
    return new ScalarFunction(name, takes, type, value, duckDb, more);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public String toString() {
    return name;
  }
}
