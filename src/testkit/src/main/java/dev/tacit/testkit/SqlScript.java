package dev.tacit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Values;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The cases in the sql resource folder.
 *
 * <p>A case is a paragraph. {@code -- table NAME} starts a CSV table. Otherwise it is a statement,
 * and then its rows as {@code => a|b} lines, or {@code !! CODE text of the message}. The rows are
 * PostgreSQL's, with numbers written without trailing zeros.
 */
public record SqlScript(List<String> lines) {
  public static List<SqlScript> read(String... names) throws IOException {
    List<SqlScript> cases = new ArrayList<>();
    for (String name : names) {
      try (InputStream text = SqlScript.class.getResourceAsStream("/sql/" + name + ".txt")) {
        cases.addAll(parse(new String(text.readAllBytes(), UTF_8)));
      }
    }
    return cases;
  }

  /** The lines of a file of forms, without its comments. */
  static List<String> lines(String name) throws IOException {
    return read(name).get(0).lines.stream().filter(line -> !line.startsWith("#")).toList();
  }

  static List<SqlScript> parse(String text) {
    return Arrays.stream(text.split("\n\n", -1))
        .map(paragraph -> new SqlScript(paragraph.lines().toList()))
        .toList();
  }

  /** Null if the case is a statement. */
  public String table() {
    return lines.get(0).startsWith("-- table ") ? lines.get(0).substring(9) : null;
  }

  public Path write(Path directory) throws IOException {
    return Files.write(directory.resolve("table.csv"), lines.subList(1, lines.size()));
  }

  public String sql() {
    return lines.stream()
        .takeWhile(line -> !line.startsWith("=> ") && !line.startsWith("!! "))
        .collect(Collectors.joining("\n"));
  }

  public boolean refused() {
    return lines.get(lines.size() - 1).startsWith("!! ");
  }

  /** No message may repeat a constant that the case spells "hush". */
  public void check(Function<String, List<List<Object>>> run) {
    if (refused()) {
      String[] expected = lines.get(lines.size() - 1).split(" ", 3);
      TacitException refusal = catchThrowableOfType(TacitException.class, () -> run.apply(sql()));
      assertThat(refusal).as(sql()).isNotNull();
      assertThat(refusal.code() + " " + refusal.getMessage())
          .as(sql())
          .startsWith(expected[1] + " ")
          .contains(expected[2])
          .doesNotContain("hush");
    } else {
      assertThat(
              run.apply(sql()).stream()
                  .map(
                      row ->
                          row.stream()
                              .map(SqlScript::text)
                              .collect(Collectors.joining("|", "=> ", ""))))
          .as(sql())
          .containsExactlyElementsOf(
              lines.stream().filter(line -> line.startsWith("=> ")).toList());
    }
  }

  private static String text(Object value) {
    return value == null
        ? "NULL"
        : Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
  }
}
