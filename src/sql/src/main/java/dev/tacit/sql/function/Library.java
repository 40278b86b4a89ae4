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
              DoubleFunctions.ALL,
              TextFunctions.ALL,
              TimeFunctions.ALL,
              InstantFunctions.ALL)
          .flatMap(List::stream)
          .collect(Collectors.groupingBy(ScalarFunction::name));

  private Library() {}

  public static Optional<ScalarFunction> named(String name, int arguments) {
    return BY_NAME.getOrDefault(name, List.of()).stream()
        .filter(function -> function.takes().size() == arguments)
        .findFirst();
  }
}
