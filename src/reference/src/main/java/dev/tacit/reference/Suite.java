package dev.tacit.reference;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A folder of Parquet tables, with queries and PostgreSQL's answers in {@code queries.jsonl}.
 *
 * @param name the folder's
 */
public record Suite(String name, Map<String, Path> tables, List<Query> queries) {
  private static final String QUERIES = "queries.jsonl";
  private static final double TOLERANCE = 1e-11;

  /**
   * One line of the file.
   *
   * @param rounded whether the numbers of its answer are, so that they count within a tolerance
   */
  public record Query(String name, String sql, JsonNode rows, boolean ordered, boolean rounded) {
    public boolean matches(List<Row> answer) {
      List<JsonNode> unmatched = new ArrayList<>(rows.values());
      for (Row row : answer) {
        int match = Iterables.indexOf(unmatched, expected -> same(expected, row.values()));
        if (match < 0 || (ordered && match > 0)) {
          return false;
        }
        unmatched.remove(match);
      }
      return unmatched.isEmpty();
    }

    private boolean same(JsonNode expected, List<@Nullable Object> row) {
      return expected.size() == row.size()
          && IntStream.range(0, row.size()).allMatch(i -> sameValue(expected.get(i), row.get(i)));
    }

    private boolean sameValue(JsonNode expected, @Nullable Object value) {
      if (value == null || expected.isNull()) {
        return value == null && expected.isNull();
      } else if (value instanceof Number number) {
        return expected.isNumber() && sameNumber(expected, new BigDecimal(number.toString()));
      } else if (value instanceof OffsetDateTime time) {
        return expected.isString() && OffsetDateTime.parse(expected.asString()).isEqual(time);
      }
      return expected.isValueNode()
          && expected.isBoolean() == (value instanceof Boolean)
          && !expected.isNumber()
          && expected.asString().equals(Values.text(value));
    }

    /** The file holds a number that is not whole as its nearest double. */
    private boolean sameNumber(JsonNode expected, BigDecimal number) {
      if (expected.isIntegralNumber() && !rounded) {
        return expected.decimalValue().compareTo(number) == 0;
      }
      return Math.abs(expected.doubleValue() - number.doubleValue())
          <= (rounded ? TOLERANCE * Math.abs(expected.doubleValue()) : 0);
    }
  }

  /** The folder itself, if it is a suite, and those inside it. */
  public static List<Suite> in(Path folder) throws IOException {
    List<Suite> suites = new ArrayList<>();
    try (Stream<Path> folders = Files.walk(folder, 1, FileVisitOption.FOLLOW_LINKS)) {
      for (Path one : folders.sorted().filter(any -> Files.exists(any.resolve(QUERIES))).toList()) {
        suites.add(read(one));
      }
    }
    return suites;
  }

  private static Suite read(Path folder) throws IOException {
    List<Query> queries = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve(QUERIES))) {
      JsonNode query = JsonMapper.shared().readTree(line);
      queries.add(
          new Query(
              query.required("name").asString(),
              query.required("sql").asString(),
              query.required("rows"),
              query.required("ordered").asBoolean(),
              query.path("float").asBoolean(false)));
    }
    return new Suite(name(folder), tables(folder), queries);
  }

  public static String name(Path folder) {
    return String.valueOf(folder.toAbsolutePath().normalize().getFileName());
  }

  /** The Parquet files of a folder, by their names. */
  public static Map<String, Path> tables(Path folder) throws IOException {
    Map<String, Path> tables = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.parquet")) {
      files.forEach(file -> tables.put(MoreFiles.getNameWithoutExtension(file), file));
    }
    return tables;
  }
}
