package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Joiner;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Rows pass from thread to thread in batches, which must change no value and no message. */
class LongFilesTest extends FileFixture {
  private static final int ROWS = 20_000;

  private static String lines(IntFunction<String> row) {
    return IntStream.range(0, ROWS).mapToObj(row).collect(Collectors.joining("\n", "", "\n"));
  }

  @Test
  void everyValueAndNullReachesParquetInOrder() {
    IntFunction<List<Object>> row =
        i ->
            row(
                i - 7L,
                i % 5 == 0 ? null : BigDecimal.valueOf(i * 4_999_999_999L - 1, 2),
                i % 3 == 0 ? null : LocalDate.ofEpochDay(i - 9000),
                new BigDecimal("1234567890123456.789").add(BigDecimal.valueOf(i)),
                i % 7 == 0 ? null : "é" + i);
    Path target = folder.resolve("t.parquet");
    ParquetWriter.write(
        csv("a,b,c,d,e\n" + lines(i -> Joiner.on(',').useForNull("").join(row.apply(i)))), target);
    assertThat(rows(open(target))).isEqualTo(IntStream.range(0, ROWS).mapToObj(row).toList());
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "9999, 10000",
    "10000, 9999",
    "0, 19999",
    "19999, 0"
  })
  void theFirstFaultIsReportedThoughTheFileIsReadAhead(int badValue, int badRow) {
    String rows = lines(i -> i == badRow ? "1,2,3" : i == badValue ? "x,1" : "1,1");
    assertThatThrownBy(() -> csv("a,b\n1,1\n" + rows, "--type", "a=BIGINT", "--delimiter", ","))
        .hasMessageContaining("line " + (3 + Math.min(badValue, badRow)) + ",");
  }
}
