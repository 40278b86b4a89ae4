package dev.tacit.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The 22 queries of TPC Benchmark H, in SQL that PostgreSQL and DuckDB both accept. Some leave the
 * order of rows open, so check their answers with {@link Ties#matches}.
 */
public final class TpchQueries {
  /** Q1 to Q22. */
  public static final List<String> NAMES =
      IntStream.rangeClosed(1, 22).mapToObj(n -> "Q" + n).toList();

  private static final Pattern PLACEHOLDER = Pattern.compile("\\[(\\w+)]");

  private TpchQueries() {}

  /** Every query by name, in the order of {@link #NAMES}, with new constants. */
  public static Map<String, String> all(Random random, double scaleFactor) {
    Map<String, String> queries = new LinkedHashMap<>();
    NAMES.forEach(name -> queries.put(name, one(name, random, scaleFactor)));
    return queries;
  }

  /** One of {@link #NAMES}, with new constants. */
  public static String one(String name, Random random, double scaleFactor) {
    Map<String, ?> constants = new TpchConstants(random, scaleFactor).draw(name);
    return PLACEHOLDER
        .matcher(text(name))
        .replaceAll(
            found -> requireNonNull(constants.get(found.group(1)), found.group()).toString());
  }

  private static String text(String name) {
    try (InputStream file =
        requireNonNull(TpchQueries.class.getResourceAsStream("tpch/" + name + ".sql"))) {
      return new String(file.readAllBytes(), UTF_8).replaceFirst("^--.*", "").strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
