package dev.tacit.bench;

import dev.tacit.sdk.Row;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What a table of a key {@code k} and a value {@code v} must hold: the count and sum for each key.
 */
record Ledger(List<Long> counts, List<Long> sums) {
  static final int KEYS = 4;
  static final Ledger EMPTY =
      new Ledger(Collections.nCopies(KEYS, 0L), Collections.nCopies(KEYS, 0L));

  /** Writes random rows with every key to a file, and returns their ledger. */
  static Ledger write(Path file, int rows, Random random) {
    Long[] counts = EMPTY.counts.toArray(Long[]::new);
    Long[] sums = EMPTY.sums.toArray(Long[]::new);
    StringBuilder csv = new StringBuilder("k,v\n");
    for (int row = 0; row < rows; row++) {
      int key = row < KEYS ? row : random.nextInt(KEYS);
      int value = random.nextInt(1000);
      counts[key]++;
      sums[key] += value;
      csv.append(key).append(',').append(value).append('\n');
    }
    try {
      Files.writeString(file, csv);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Ledger(List.of(counts), List.of(sums));
  }

  static Ledger read(TacitClient client, String table) {
    List<Row> rows =
        client
            .query(
                "SELECT k, COUNT(*) AS n, SUM(v) AS total FROM "
                    + table
                    + " WHERE k >= 0 GROUP BY k ORDER BY k")
            .rows();
    return new Ledger(
        rows.stream().map(row -> number(row, 1)).toList(),
        rows.stream().map(row -> number(row, 2)).toList());
  }

  static long number(Row row, int column) {
    return row.get(column) instanceof Number number ? number.longValue() : 0;
  }

  Ledger plus(Ledger other) {
    return new Ledger(
        each(key -> counts.get(key) + other.counts.get(key)),
        each(key -> sums.get(key) + other.sums.get(key)));
  }

  /** After {@code UPDATE SET v = v + 1 WHERE k = key}. */
  Ledger raised(int key) {
    return new Ledger(counts, each(k -> sums.get(k) + (k == key ? counts.get(k) : 0)));
  }

  private static List<Long> each(IntFunction<Long> value) {
    return IntStream.range(0, KEYS).mapToObj(value).toList();
  }
}
