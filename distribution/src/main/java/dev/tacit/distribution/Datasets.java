package dev.tacit.distribution;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A folder of real tables and queries: {@code data/NAME.csv}, {@code data/schema.json} with each
 * table's types and spellings, and {@code queries/NAME.sql} with one query on each line.
 */
public final class Datasets {
  private final Path folder;
  private final JsonNode schemas;

  public Datasets(Path folder) {
    this.folder = folder;
    this.schemas = JsonMapper.builder().build().readTree(folder.resolve("data/schema.json"));
  }

  public List<String> tables() {
    return List.copyOf(schemas.propertyNames());
  }

  public Path file(String table) {
    return folder.resolve("data/" + table + ".csv");
  }

  public List<String> queries(String table) throws IOException {
    return Files.readAllLines(folder.resolve("queries/" + table + ".sql"));
  }

  /** Only what a file cannot tell: its word for NULL, and the order within its dates. */
  public LoadOptions options(String table) {
    JsonNode schema = schemas.get(table);
    LoadOptions options =
        schema.has("dateformat")
            ? LoadOptions.DEFAULT.dateFormat(schema.get("dateformat").asString())
            : LoadOptions.DEFAULT;
    for (JsonNode word : schema.get("nullstr")) {
      options = word.asString().isEmpty() ? options : options.nullText(word.asString());
    }
    return options;
  }

  /** DuckDB is given the types. */
  public void load(String table, PlainDatabase plain) throws SQLException {
    JsonNode schema = schemas.get(table);
    String columns =
        schema.get("columns").properties().stream()
            .map(c -> SqlWriter.quote(c.getKey()) + ": " + SqlWriter.quote(c.getValue().asString()))
            .collect(Collectors.joining(", "));
    String formats =
        Stream.of("dateformat", "timestampformat")
            .filter(schema::has)
            .map(name -> ", " + name + " = " + SqlWriter.quote(schema.get(name).asString()))
            .collect(Collectors.joining());
    plain.execute(
        "CREATE TABLE %s AS FROM read_csv(%s, header = true, columns = {%s}, nullstr = %s%s)"
            .formatted(
                table,
                SqlWriter.quote(file(table).toString()),
                columns,
                schema.get("nullstr").toString().replace('"', '\''),
                formats));
  }
}
