package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest extends FileFixture {
  private Path parquet(String query) throws SQLException {
    Path file = folder.resolve("it's [1].data");
    try (Connection db = DuckDb.open();
        Statement sql = db.createStatement()) {
      sql.execute(
          "COPY (" + query + ") TO " + DuckDb.literal(file.toString()) + " (FORMAT parquet)");
    }
    return file;
  }

  private static List<String> storedTypes(Path file) throws SQLException {
    List<String> types = new ArrayList<>();
    try (Connection db = DuckDb.open();
        Statement sql = db.createStatement();
        ResultSet columns = sql.executeQuery("DESCRIBE FROM " + DuckDb.literal(file.toString()))) {
      while (columns.next()) {
        types.add(columns.getString("column_type"));
      }
    }
    return types;
  }

  @Test
  void readsEachFamily() throws SQLException {
    TableFile file =
        open(
            parquet(
                """
                SELECT '12' t, '' e, 18446744073709551615::UBIGINT u, 7::UTINYINT i, 0.1::FLOAT f,
                  2e-7::DOUBLE d, 3::DOUBLE w, -0.50::DECIMAL(30,9) n, true b, DATE '0001-01-02' y,
                  TIMESTAMPTZ '2021-07-01 01:00:00+02' z, NULL::INT o
                """));
    assertThat(String.join(" ", types(file)))
        .isEqualTo(
            "VARCHAR VARCHAR DECIMAL(20,0) BIGINT REAL DOUBLE PRECISION DOUBLE PRECISION"
                + " DECIMAL(1,1) BOOLEAN DATE TIMESTAMPTZ INTEGER");
    assertThat(rows(file))
        .containsExactly(
            row(
                "12",
                "",
                decimal("18446744073709551615"),
                7L,
                (double) 0.1f,
                2e-7,
                3.0,
                decimal("-0.5"),
                true,
                date("0001-01-02"),
                Instant.parse("2021-06-30T23:00:00Z"),
                null));
  }

  @Test
  void nonFiniteFloatsNeedNull() throws SQLException {
    Path file = parquet("SELECT unnest(['1.5', 'nan', '-inf'])::DOUBLE v");
    assertBadFile(() -> open(file), "row 2, column 1 (v)", "'NaN'", "--null");
    assertFirstColumn(
        open(file, "--null", "NaN", "--null", "-Infinity"), DataType.DOUBLE, 1.5, null, null);
  }

  @Test
  void nestedColumnsMustBeLeftOut() throws SQLException {
    Path file = parquet("SELECT [{'a': 1, 'b': 2}] l, 'x'::BLOB b, 5 v");
    assertBadFile(() -> open(file), "\"l\"", "--columns");
    assertFirstColumn(open(file, "--columns", "b"), DataType.BYTEA, "\\x78");
    assertFirstColumn(open(file, "--columns", "v"), DataType.integer(1).as(Declared.INTEGER), 5L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a' || chr(0)",
        "DATE '0044-03-15 (BC)'",
        "DATE '10000-01-01'",
        "'infinity'::TIMESTAMP",
        "TIMESTAMP_NS '2021-07-01 00:00:00.123456789'",
        "'infinity'::TIMESTAMPTZ"
      })
  void refusesValuesThatNoColumnHolds(String value) throws SQLException {
    Path file = parquet("SELECT " + value + " v");
    assertBadFile(() -> open(file), "row 1, column 1 (v)");
  }

  @Test
  void refusesDamageInsteadOfStoppingEarly() throws SQLException, IOException {
    byte[] bytes = Files.readAllBytes(parquet("SELECT range v FROM range(1000000)"));
    assertBadFile(() -> open(write(Arrays.copyOf(bytes, 1000))), "Parquet", "damaged or cut short");
    Arrays.fill(bytes, bytes.length * 3 / 4, bytes.length * 15 / 16, (byte) -1);
    assertBadFile(() -> open(write(bytes)), "Parquet");
  }

  @Test
  void writesEveryTypeExactly() throws SQLException, IOException {
    Random random = new Random(3);
    StringBuilder text =
        new StringBuilder("rowid,\"a \"\"b\"\"\",d4,d9,d18,d38,day,at,ok\n,,,,,,,,\n");
    for (int i = 0; i < 5_000; i++) {
      text.append(random.nextLong()).append(",\"").append("é😀".repeat(i % 5)).append("\",");
      for (int bits : new int[] {13, 29, 59, 126}) {
        text.append(i % 2 == 0 ? "-" : "");
        text.append(new BigDecimal(new BigInteger(bits, random), 3).toPlainString()).append(',');
      }
      LocalDate day = LocalDate.ofEpochDay(random.nextLong(-719_162, 2_932_897));
      LocalDateTime at = day.atStartOfDay().plusNanos(1000 * random.nextLong(86_400_000_000L));
      text.append(day + "," + at + "," + random.nextBoolean() + "\n");
    }
    TableFile source = csv(text.toString(), "--empty-rows", "keep");
    Path target = Files.createDirectory(folder.resolve("o'ut; x")).resolve("t.parquet");
    ParquetWriter.write(source, target);

    assertThat(String.join(" ", storedTypes(target)))
        .isEqualTo(
            "BIGINT VARCHAR DECIMAL(4,3) DECIMAL(9,3) DECIMAL(18,3) DECIMAL(38,3) DATE TIMESTAMP"
                + " BOOLEAN");
    assertThat(open(target).columns()).isEqualTo(source.columns());
    assertThat(rows(open(target))).isEqualTo(rows(source));
    try (Stream<Path> left = Files.list(target.getParent())) {
      assertThat(left).containsExactly(target);
    }
  }

  @Test
  void longTextsAreWrittenInShortRowGroups() throws SQLException {
    Path target = folder.resolve("t.parquet");
    ParquetWriter.write(csv("v\n" + ("x".repeat(17_000) + "\n").repeat(5000)), target);
    try (Connection db = DuckDb.open();
        Statement sql = db.createStatement();
        ResultSet longest =
            sql.executeQuery(
                "SELECT MAX(row_group_num_rows) FROM parquet_metadata("
                    + DuckDb.literal(target.toString())
                    + ")")) {
      assertThat(longest.next()).isTrue();
      assertThat(17_000L * longest.getInt(1)).isLessThan(70_000_000);
    }
  }

  @Test
  void writesZeroRowsOverAnExistingFile() throws SQLException, IOException {
    Path target = Files.createFile(folder.resolve("t.parquet"));
    ParquetWriter.write(csv("a,b\n", "--type", "b=DATE"), target);
    assertThat(storedTypes(target)).containsExactly("VARCHAR", "DATE");
    assertThat(rows(open(target))).isEmpty();
  }

  @Test
  void aFailedWriteLeavesNothing() throws IOException {
    Path path = Files.writeString(folder.resolve("t.csv"), "v\n1\n");
    TableFile source = open(path);
    Files.writeString(path, "v\nno more\n");
    assertBadFile(() -> ParquetWriter.write(source, folder.resolve("t.parquet")), "changed");
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left).containsExactly(path);
    }
  }
}
