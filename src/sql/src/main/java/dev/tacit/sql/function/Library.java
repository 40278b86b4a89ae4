package dev.tacit.sql.function;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every {@link ScalarFunction}, by name. */
public final class Library {
  private static final Map<String, List<ScalarFunction>> BY_NAME =
      Stream.of(
              NumberFunctions.ALL,
              PowerFunctions.ALL,
              internal(DoubleFunctions.ALL),
              TextFunctions.ALL,
              RegexFunctions.ALL,
              FormatFunctions.ALL,
              internal(TimeFunctions.ALL),
              CalendarFunctions.ALL,
              internal(SpanFunctions.ALL),
              internal(IntervalOperators.ALL),
              internal(CastFunctions.ALL),
              internal(InstantFunctions.ALL))
          .flatMap(List::stream)
          .collect(Collectors.groupingBy(ScalarFunction::name));

  private Library() {}

  private static List<ScalarFunction> internal(List<ScalarFunction> functions) {
    return functions.stream().map(ScalarFunction::internal).toList();
  }

  public static Stream<ScalarFunction> all() {
    return BY_NAME.values().stream().flatMap(List::stream);
  }

  /** In the order in which they are tried. */
  public static List<ScalarFunction> overloads(String name, int arguments) {
    return BY_NAME.getOrDefault(name, List.of()).stream()
        .filter(function -> function.takes().size() == arguments)
        .toList();
  }

  public static Optional<ScalarFunction> named(String name, int arguments) {
    return overloads(name, arguments).stream().findFirst();
  }
}
