package dev.tacit.reference;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A folder of CSV or Parquet tables, each named as its file is, with queries and their answers:
 * many in {@code queries.jsonl}, or one in {@code query.sql} and {@code expected.json}. Those of
 * {@code queries.sql}, one to a line, get theirs from a PostgreSQL.
 */
public record Suite(String name, Map<String, Path> tables, List<Expected> queries) {
  private static final JsonMapper JSON = JsonMapper.shared();

  /** The folder itself, if it is a suite, and those inside it. */
  public static List<Suite> in(Path folder, Supplier<String> postgresUrl)
      throws IOException, SQLException {
    List<Suite> suites = new ArrayList<>();
    try (Stream<Path> inside = Files.walk(folder, 1, FileVisitOption.FOLLOW_LINKS)) {
      for (Path one : inside.filter(Files::isDirectory).sorted().toList()) {
        String name = String.valueOf(one.toAbsolutePath().normalize().getFileName());
        List<Expected> queries = queries(name, one, postgresUrl);
        if (!queries.isEmpty()) {
          suites.add(new Suite(name, tables(one), queries));
        }
      }
    }
    return suites;
  }

  private static List<Expected> queries(String name, Path folder, Supplier<String> postgresUrl)
      throws IOException, SQLException {
    if (Files.exists(folder.resolve("queries.jsonl"))) {
      return Files.readAllLines(folder.resolve("queries.jsonl")).stream()
          .map(JSON::readTree)
          .map(
              query ->
                  new Expected(
                      query.required("name").asString(),
                      query.required("sql").asString(),
                      query.required("rows"),
                      query.required("ordered").asBoolean(),
                      query.path("float").asBoolean(false)))
          .toList();
    } else if (Files.exists(folder.resolve("queries.sql"))) {
      return PostgresAnswers.of(
          postgresUrl.get(), tables(folder), Files.readAllLines(folder.resolve("queries.sql")));
    } else if (!Files.exists(folder.resolve("query.sql"))) {
      return List.of();
    }
    JsonNode answer = JSON.readTree(folder.resolve("expected.json"));
    String sql = Files.readString(folder.resolve("query.sql"));
    return List.of(
        new Expected(name, sql, answer.has("rows") ? answer.get("rows") : answer, true, false));
  }

  public static Map<String, Path> tables(Path folder) throws IOException {
    Map<String, Path> tables = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{csv,parquet}")) {
      files.forEach(file -> tables.put(MoreFiles.getNameWithoutExtension(file), file));
    }
    return tables;
  }
}
