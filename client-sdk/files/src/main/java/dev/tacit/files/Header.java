package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A file's columns under distinct names, and the matching of options and tables against them. */
final class Header {
  private final Map<String, Field> fields = new LinkedHashMap<>();

  Header(Source source, Consumer<String> notes) {
    List<String> names = source.names();
    Set<String> written = names.stream().map(Header::key).collect(Collectors.toSet());
    for (int i = 0; i < names.size(); i++) {
      String given = tidy(names.get(i));
      String base = given.isEmpty() ? "column_" + (i + 1) : given;
      String name = base;
      // A made-up name must not take one that a later column has.
      for (int n = 2;
          fields.containsKey(key(name)) || (!name.equals(given) && written.contains(key(name)));
          n++) {
        name = base + "_" + n;
      }
      if (!name.equals(names.get(i))) {
        String reason =
            given.isEmpty()
                ? "has no name"
                : name.equals(given) ? "has stray spaces in its name" : "repeats a name";
        notes.accept("Column " + (i + 1) + " " + reason + " and is called \"" + name + "\".");
      }
      fields.put(key(name), new Field(i, name, source.unit()));
    }
  }

  /** The name on one line, with no padding and nothing that a terminal would obey. */
  static String tidy(String name) {
    return name.replaceAll("[\\p{Cc}\\uFEFF\\u200B]+|\\h", " ").strip();
  }

  private static String key(String name) {
    return tidy(name).toLowerCase(Locale.ROOT);
  }

  List<Field> all() {
    return List.copyOf(fields.values());
  }

  /** The columns to load, in order. For an append they take the table's order and spelling. */
  List<Field> select(FileOptions options) {
    Map<String, Field> chosen = new LinkedHashMap<>(options.columns.isEmpty() ? fields : Map.of());
    for (String name : options.columns) {
      if (chosen.put(key(name), find(name, "--columns")) != null) {
        throw Refusals.badOption("--columns names \"" + name + "\" twice. Name it once.");
      }
    }
    if (options.existing.isEmpty()) {
      return List.copyOf(chosen.values());
    }
    List<Field> ordered = new ArrayList<>();
    for (Column column : options.existing) {
      Field field = chosen.remove(key(column.name()));
      if (field == null) {
        throw Refusals.badFile(
            "The table's column \"%s\" is not among the columns read from the file. An append needs every column of the table: add it, or load with --replace."
                .formatted(column.name()));
      }
      ordered.add(new Field(field.index(), column.name(), field.unit()));
    }
    if (!chosen.isEmpty()) {
      throw Refusals.badFile(
          "The table lacks the file's column(s) %s. Name the table's columns with --columns, or load with --replace."
              .formatted(chosen.values()));
    }
    return ordered;
  }

  /** The types that {@code --type} asks for, by field index. */
  Map<Integer, RequiredType> types(FileOptions options) {
    Map<Integer, RequiredType> types = new HashMap<>();
    options.types.forEach(
        (name, type) -> {
          if (types.put(find(name, "--type").index(), RequiredType.parse(type)) != null) {
            throw Refusals.badOption("--type names \"" + name + "\" twice. Name it once.");
          }
        });
    return types;
  }

  private Field find(String name, String option) {
    Field field = fields.get(key(name));
    if (field == null) {
      throw Refusals.badOption(
          "%s names \"%s\", which the file does not have. Use one of %s."
              .formatted(option, name, fields.values()));
    }
    return field;
  }
}
