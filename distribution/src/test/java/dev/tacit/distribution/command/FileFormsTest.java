package dev.tacit.distribution.command;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.common.io.ByteSource;
import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.files.FileOptions;
import dev.tacit.files.TableFile;
import dev.tacit.reference.Tpch;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them give the clean file's answer, or a message that names the cause. */
class FileFormsTest {
  private static final String CLEAN =
      """
      city,amount,sold
      Malmö,1234.5,2024-02-01
      Köln,-2.25,2024-02-13
      Malmö,1000,2024-02-01
      """;
  private static final String QUERY =
      "SELECT city, sold, SUM(amount), COUNT(*) FROM t GROUP BY city, sold ORDER BY city";
  private static final String ANSWER =
      "city,sold,sum,count\nKöln,2024-02-13,-2.25,1\nMalmö,2024-02-01,2234.50,2\n";

  /** The least that the query needs, which keeps each encrypted load small. */
  private static final List<String> ENCRYPTED =
      List.of("--encrypted", "--filter", "city,sold", "--sum", "amount", "--depth", "3");

  private static final List<List<String>> KINDS = List.of(List.of("--public"), ENCRYPTED);

  @TempDir static Path directory;
  private static LiveService live;

  private record Outcome(int status, String out, String err) {}

  /**
   * A way to save the clean file.
   *
   * @param said part of the note, or of the refusal if the form needs flags
   */
  private record Form(String name, ByteSource bytes, String said, List<String> flags) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static Form form(String name, byte[] bytes, String said, String... flags) {
    return new Form(name, ByteSource.wrap(bytes), said, List.of(flags));
  }

  private static Form form(String name, String text, String said, String... flags) {
    return form(name, text.getBytes(UTF_8), said, flags);
  }

  static Stream<Form> forms() throws IOException {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        form("clean", CLEAN, ""),
        form("TSV", CLEAN.replace(',', '\t'), "tabs"),
        form(
            ".tbl",
            CLEAN.substring(CLEAN.indexOf('M')).replace(',', '|').replace("\n", "|\n"),
            "looks like data",
            "--header",
            "city,amount,sold"),
        form(
            "JSON Lines",
            """
            {"city": "Malm\\u00f6", "amount": 1234.5, "sold": "2024-02-01"}
            {"sold": "2024-02-13", "city": "Köln", "amount": -2.25}
            {"city": "Malmö", "amount": 1e3, "sold": "2024-02-01"}
            """,
            ""),
        form("gzip", gzip(CLEAN.getBytes(UTF_8)), ""),
        form("byte order mark and CRLF", "\uFEFF" + CLEAN.replace("\n", "\r\n"), ""),
        form("UTF-16", ("\uFEFF" + CLEAN).getBytes(UTF_16LE), ""),
        form(
            "Windows-1252",
            CLEAN.getBytes(Charset.forName("windows-1252")),
            "not valid UTF-8",
            "--encoding",
            "windows-1252"),
        form(
            "decimal commas", semicolons.replace('.', ','), "'1234,5' at line 2 is read as 1234.5"),
        form(
            "thousands commas",
            CLEAN.replace("1234.5", "\"1,234.5\"").replace("1000", "\"1,000\""),
            "thousands separators"),
        form(
            "thousands points",
            semicolons.replace('.', ',').replace("1234", "1.234").replace("1000", "1.000"),
            "thousands separators"),
        form("title rows", "Sales report,,\n,,\n" + CLEAN, "from 'Sales report', are skipped"),
        form("empty rows", CLEAN.replace("Köln", "\n,,\nKöln") + ",,\n", "Skipped 3 empty"),
        form("padded header", CLEAN.replace("city,amount,", " city ,amount  ,"), "stray spaces"),
        form("totals", CLEAN + "Total,2232.25,\n", "'Total'", "--skip-last", "1"),
        form("day first", CLEAN.replaceAll("2024-02-(..)", "$1.02.2024"), "day first"),
        form("month first", CLEAN.replaceAll("2024-02-(..)", "2/$1/2024"), "month first"),
        form("named months", CLEAN.replaceAll("2024-02-(..)", "$1 Feb 2024"), ""));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void givesTheCleanAnswer(Form form) throws IOException {
    // The name says nothing of the form, as with an upload.
    String file = Files.write(directory.resolve("export"), form.bytes().read()).toString();
    for (List<String> kind : KINDS) {
      Outcome outcome = load(kind, "t", file, List.of());
      assertThat(outcome.err).contains(form.said());
      if (!form.flags().isEmpty()) {
        assertThat(outcome.status).isOne();
        assertThat(outcome.err).contains("BAD_FILE", form.flags().get(0));
        outcome = load(kind, "t", file, form.flags());
      }
      assertThat(outcome.out).as(outcome.err).startsWith("Loaded 3 rows");
      assertThat(answer(QUERY)).isEqualTo(ANSWER);
    }
  }

  @Test
  void whatIsAmbiguousIsRefusedAndLoadsNothing() throws IOException {
    Map<String, String> causes =
        Map.of(
            "city;amount;sold\nOslo;1.234;2024-02-01\n", "--decimal comma",
            "city,amount,sold\nOslo,1,01/02/2024\n", "--date-format",
            "city;amount, net\nOslo;1,5\n", "--delimiter");
    for (List<String> kind : KINDS) {
      for (Map.Entry<String, String> cause : causes.entrySet()) {
        Outcome outcome = load(kind, "never", live.file(cause.getKey()).toString(), List.of());
        assertThat(outcome.status).isOne();
        assertThat(outcome.err).contains(cause.getValue());
      }
    }
    assertThat(live.client.tables()).noneMatch(table -> table.name().equals("never"));
  }

  @Test
  void standardInputLeavesNoFileThatAKillCouldOrphan() throws IOException {
    byte[] bytes = gzip(("\uFEFF" + CLEAN).getBytes(UTF_16LE));
    InputStream original = System.in;
    Set<Path> before = copies();
    for (List<String> kind : KINDS) {
      List<Set<Path>> atTheEnd = new ArrayList<>();
      System.setIn(
          new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
              int count = super.read(target, offset, length);
              if (count < 0) {
                atTheEnd.add(assertDoesNotThrow(FileFormsTest::copies));
              }
              return count;
            }
          });
      try {
        assertThat(load(kind, "t", "-", List.of()).out).startsWith("Loaded 3 rows");
      } finally {
        System.setIn(original);
      }
      assertThat(answer(QUERY)).isEqualTo(ANSWER);
      assertThat(atTheEnd).containsOnly(before);
      assertThat(copies()).isEqualTo(before);
    }
  }

  private static Set<Path> copies() throws IOException {
    try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("tacit-input"))
          .collect(Collectors.toSet());
    }
  }

  @Test
  void dbgensFilesAreTheirTablesCsv() throws IOException {
    for (String table : Tpch.ALL_TABLES) {
      TableFile csv = TableFile.open(Tpch.generate(table, 0.001, directory), FileOptions.DEFAULT);
      TableFile tbl = TableFile.open(tbl(table), FileOptions.DEFAULT);
      assertThat(tbl.columns()).isEqualTo(csv.columns());
      assertThat(rows(tbl)).isEqualTo(rows(csv));
    }
    for (List<String> kind :
        List.of(
            List.of("--public"), List.of("--encrypted", "--sum", "n_regionkey", "--depth", "3"))) {
      assertThat(load(kind, "nation", tbl("nation").toString(), List.of()).err).contains("TPC-H");
      assertThat(answer("SELECT COUNT(*), SUM(n_regionkey) FROM nation")).endsWith("25,50\n");
    }
  }

  private static Path tbl(String table) throws IOException {
    List<String> lines = new ArrayList<>();
    for (TpchEntity row : TpchTable.getTable(table).createGenerator(0.001, 1, 1)) {
      lines.add(row.toLine());
    }
    return Files.write(directory.resolve(table + ".tbl"), lines);
  }

  private static List<List<Object>> rows(TableFile file) {
    List<List<Object>> rows = new ArrayList<>();
    file.forEachRow(row -> rows.add(Arrays.asList(row)));
    return rows;
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static String answer(String sql) {
    Outcome outcome = tacit(List.of("sql", "--format", "csv", sql));
    assertThat(outcome.status).as(outcome.err).isZero();
    return outcome.out;
  }

  private static Outcome load(List<String> kind, String table, String file, List<String> flags) {
    return tacit(
        Stream.of(List.of("load", "--replace", table, file), kind, flags)
            .flatMap(List::stream)
            .toList());
  }

  private static Outcome tacit(List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new StringReader(""),
            new PrintWriter(out),
            new PrintWriter(err),
            live.variables(live.service.uri(), live.token),
            false);
    int status = Main.run(terminal, arguments.toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }
}
