package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function that is NULL when an argument is. This is all that Tacit needs to know of one, to
 * compute it on the client, on public tables and on encrypted ones.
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
    Function<Arguments, Object> value,
    @Nullable String duckDb) {
  static ScalarFunction of(
      String name, DataType type, Function<Arguments, Object> value, Argument... takes) {
    return new ScalarFunction(name, List.of(takes), first -> type, value, null);
  }

  ScalarFunction inDuckDb(String format) {
    return new ScalarFunction(name, takes, type, value, format);
  }

  @Override
  public String toString() {
    return name;
  }
}
