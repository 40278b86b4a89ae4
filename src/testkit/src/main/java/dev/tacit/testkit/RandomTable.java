package dev.tacit.testkit;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.table.Values;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded table with a column of every type, as a CSV file and in the reference database. */
public final class RandomTable {
  private static final List<String> WORDS =
      List.of("ant", "Ant", "bee", "", "b_e", "it's", "50%", "Malmö", "大阪", "\uFFFD", "😀", "a,b");

  /** A column, and how to draw a value like its own, as text. */
  public record Field(String name, String type, Function<Random, String> draw) {
    String literal(String value) {
      return value == null
          ? "NULL"
          : type.equals("VARCHAR")
              ? SqlWriter.quote(value)
              : type.startsWith("DATE") || type.startsWith("TIME")
                  ? type + " '" + value + "'"
                  : value;
    }
  }

  public static final List<Field> FIELDS =
      List.of(
          new Field("small", "BIGINT", r -> Integer.toString(r.nextInt(9) - 3)),
          new Field("tens", "BIGINT", r -> Integer.toString(10 * r.nextInt(40) - 100)),
          new Field("wide", "BIGINT", r -> Long.toString(r.nextLong() >> 24)),
          new Field(
              "price",
              "DECIMAL(6,2)",
              r -> BigDecimal.valueOf(r.nextInt(400) - 100, 2).toPlainString()),
          new Field(
              "huge",
              "DECIMAL(30,4)",
              r ->
                  new BigDecimal(new BigInteger(90, r).subtract(BigInteger.ONE.shiftLeft(89)), 4)
                      .toPlainString()),
          new Field(
              "sold", "DATE", r -> LocalDate.of(1969, 12, 10).plusDays(r.nextInt(50)).toString()),
          new Field(
              "seen",
              "TIMESTAMP",
              r ->
                  Values.text(
                          LocalDateTime.of(2024, 2, 28, 0, 0)
                              .plusNanos(r.nextInt(60) * 5_400_000_250_000L))
                      .replace('T', ' ')),
          new Field("paid", "BOOLEAN", r -> Boolean.toString(r.nextBoolean())),
          new Field("tag", "VARCHAR", r -> WORDS.get(r.nextInt(WORDS.size()))),
          new Field("label", "VARCHAR", r -> WORDS.get(r.nextInt(WORDS.size())) + r.nextInt(30)));

  public static final FileOptions TYPED = typed();

  public final String name;
  final List<List<String>> rows = new ArrayList<>();

  public RandomTable(String name, int size, Random random) {
    this.name = name;
    double[] nulls =
        FIELDS.stream()
            .mapToDouble(
                field ->
                    new double[] {0, 0, 0, 0, 0, 0, 0.2, 0.2, 0.2, 0.2, 0.7, 1}[random.nextInt(12)])
            .toArray();
    for (int row = 0; row < size; row++) {
      rows.add(
          IntStream.range(0, FIELDS.size())
              .mapToObj(
                  i -> random.nextDouble() < nulls[i] ? null : FIELDS.get(i).draw.apply(random))
              .toList());
    }
  }

  private static FileOptions typed() {
    FileOptions options = FileOptions.DEFAULT.with("empty-rows", "keep");
    for (Field field : FIELDS) {
      options = options.type(field.name(), field.type());
    }
    return options;
  }

  public Path write(Path directory) throws IOException {
    Stream<String> lines =
        rows.stream()
            .map(
                row ->
                    row.stream()
                        .map(value -> value == null ? "" : '"' + value + '"')
                        .collect(Collectors.joining(",")));
    return Files.write(
        directory.resolve(name + ".csv"),
        Stream.concat(
                Stream.of(FIELDS.stream().map(Field::name).collect(Collectors.joining(","))), lines)
            .toList());
  }

  public void copyTo(PlainDatabase reference) throws SQLException {
    reference.execute(
        "CREATE OR REPLACE TABLE "
            + name
            + FIELDS.stream()
                .map(f -> f.name + " " + f.type)
                .collect(Collectors.joining(", ", " (", ")")));
    if (!rows.isEmpty()) {
      reference.execute(
          "INSERT INTO "
              + name
              + " VALUES "
              + rows.stream()
                  .map(
                      row ->
                          row.stream()
                              .map(v -> v == null ? "NULL" : SqlWriter.quote(v))
                              .collect(Collectors.joining(", ", "(", ")")))
                  .collect(Collectors.joining(", ")));
    }
  }
}
