package dev.tacit.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A benchmark's command line: a scale factor and names between commas, both optional. */
record Arguments(double scale, List<String> names) {
  /** The smallest at which TPC-H's queries still find rows. */
  static final double LEAST_SCALE = 0.001;

  /**
   * Reads a command line, or says how to write one and exits.
   *
   * @param defaults has every name that may be chosen
   */
  static Arguments orExit(String[] args, Arguments defaults, double leastScale) {
    String names =
        defaults.names.isEmpty() ? "" : ", or some of " + String.join(",", defaults.names);
    return orExit(
        parse(args, defaults, leastScale), "a scale factor of " + leastScale + " or more" + names);
  }

  private static Arguments orExit(Optional<Arguments> parsed, String wanted) {
    if (parsed.isEmpty()) {
      System.err.println("Give " + wanted + ".");
      System.exit(2);
    }
    return parsed.orElseThrow();
  }

  /** The same for a benchmark that has no scale factor. */
  static List<String> namesOrExit(String[] args, List<String> all) {
    return orExit(
            parse(args, new Arguments(0, all), Double.POSITIVE_INFINITY),
            "some of " + String.join(",", all))
        .names;
  }

  static Optional<Arguments> parse(String[] args, Arguments defaults, double leastScale) {
    double scale = defaults.scale;
    List<String> names = new ArrayList<>();
    for (String word : args.length == 0 ? args : String.join(",", args).split(",", -1)) {
      Optional<String> name = defaults.names.stream().filter(word::equalsIgnoreCase).findFirst();
      if (name.isPresent()) {
        names.add(name.get());
      } else if (word.matches("\\d*\\.?\\d+") && Double.parseDouble(word) >= leastScale) {
        scale = Double.parseDouble(word);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(
        new Arguments(
            scale, names.isEmpty() ? defaults.names : names.stream().distinct().toList()));
  }

  /** Up to three scale factors ten times apart, which end in this one. */
  List<Double> sizes() {
    return List.of(scale / 100, scale / 10, scale).stream()
        .filter(size -> size >= LEAST_SCALE)
        .toList();
  }
}
