package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Writes small files and reads them with options given as on the command line. */
abstract class FileFixture {
  @TempDir Path folder;

  /** The table that reads append to. */
  List<Column> existing = List.of();

  Path write(byte[] bytes) {
    try {
      return Files.write(Files.createTempFile(folder, "table", ".csv"), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TableFile csv(String text, String... flags) {
    return open(write(text.getBytes(StandardCharsets.UTF_8)), flags);
  }

  /** A file with the one column v. */
  TableFile column(String spacedValues, String... flags) {
    return csv("v\n" + spacedValues.replace(' ', '\n') + "\n", flags);
  }

  TableFile open(Path file, String... flags) {
    FileOptions options = FileOptions.DEFAULT.appendingTo(existing);
    for (int i = 0; i < flags.length; i += 2) {
      options = options.with(flags[i].substring("--".length()), flags[i + 1]);
    }
    return TableFile.open(file, options);
  }

  static List<List<Object>> rows(TableFile file) {
    List<List<Object>> rows = new ArrayList<>();
    file.forEachRow(row -> rows.add(Arrays.asList(row)));
    assertThat(rows).hasSize((int) file.rows());
    return rows;
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static List<String> names(TableFile file) {
    return file.columns().stream().map(Column::name).toList();
  }

  static List<String> types(TableFile file) {
    return file.columns().stream().map(column -> column.type().toString()).toList();
  }

  static BigDecimal decimal(String text) {
    return new BigDecimal(text);
  }

  static LocalDate date(String text) {
    return LocalDate.parse(text);
  }

  static LocalDateTime timestamp(String text) {
    return LocalDateTime.parse(text);
  }

  static void assertFirstColumn(TableFile file, DataType type, Object... values) {
    assertThat(file.columns().get(0).type()).isEqualTo(type);
    assertThat(rows(file).stream().map(row -> row.get(0))).containsExactly(values);
  }

  static void assertNote(TableFile file, String part) {
    assertThat(file.notes()).anyMatch(note -> note.contains(part));
  }

  static void assertBadFile(Runnable load, String... parts) {
    assertRefused(ErrorCode.BAD_FILE, load, parts);
  }

  static void assertRefused(ErrorCode code, Runnable load, String... parts) {
    assertThatThrownBy(load::run)
        .isInstanceOfSatisfying(TacitException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContainingAll(parts);
  }
}
