package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delimiters, titles, empty rows and totals. In the tables here, ~ stands for the delimiter. */
class LayoutTest extends FileFixture {
  @Test
  void aQuotedFieldNeedsNoSpaceAfterItsDelimiter() {
    assertThat(rows(csv("id, name, city\n1, Ann, Oslo\n2,\"Lee, Bob\", Lima\n")))
        .containsExactly(row(1L, "Ann", "Oslo"), row(2L, "Lee, Bob", "Lima"));
  }

  @Test
  void oneColumnMayHoldSemicolonsInMostOfItsValues() {
    TableFile file = csv("tags\nred\nred;blue\nblue;green\ngreen;red\n");
    assertThat(rows(file)).hasSize(4).contains(row("red"), row("red;blue"));
    assertNote(file, "read as one column");
  }

  @Test
  void headingsOverGroupsOfColumnsAreNoHeader() {
    String text = "Details,Values,\nname,qty,price\nbolt,1200,0.25\nnut,35,1.5\n";
    assertBadFile(() -> csv(text), "If line 2 names the columns, pass --skip 1");
    assertThat(names(csv(text, "--skip", "1"))).containsExactly("name", "qty", "price");
  }

  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|", ", ");
  private static final String HEADER = "id~city~qty\n";
  private static final String ROWS = "1~\"Köln, a;b|c\"~5\n2~Oslo~\n3~Rome~7\n";

  private static void assertClean(TableFile file) {
    assertThat(names(file)).containsExactly("id", "city", "qty");
    assertThat(rows(file))
        .containsExactly(row(1L, "Köln, a;b|c", 5L), row(2L, "Oslo", null), row(3L, "Rome", 7L));
  }

  private void assertCleanWithAnyDelimiter(String text, String note, String... flags) {
    for (String delimiter : DELIMITERS) {
      for (String end : List.of("\n", "\r\n", "\r")) {
        TableFile file = csv(text.replace("~", delimiter).replace("\n", end), flags);
        assertClean(file);
        assertNote(file, note);
      }
    }
  }

  @Test
  void theDelimiterIsFoundAndSaid() {
    for (String delimiter : DELIMITERS) {
      TableFile file = csv((HEADER + ROWS).replace("~", delimiter));
      assertClean(file);
      assertThat(file.notes()).hasSize(delimiter.equals(",") ? 0 : 1);
      assertThat(file.notes()).allMatch(note -> note.contains("--delimiter"));
    }
    assertClean(csv((HEADER + ROWS).replace("~", ":"), "--delimiter", ":"));
    assertClean(csv("sep=;\r\n" + (HEADER + ROWS).replace("~", ";")));
  }

  @Test
  void signsInsideValuesAreNotDelimiters() {
    assertThat(rows(csv("id,tags\n1,a|b|c\n2,d|5|6\n"))).contains(row(2L, "d|5|6"));
    assertThat(rows(csv("name;price, net\nx, y;2\nz;3\n"))).contains(row("x, y", 2L));
    assertThat(rows(csv("a, b\n1,x\n2, y\n"))).containsExactly(row(1L, "x"), row(2L, " y"));
    assertThat(names(csv("\"a;b\"\n1\n"))).containsExactly("a;b");
  }

  @Test
  void aSpaceAfterTheDelimiterMayBeMissing() {
    assertThat(rows(csv("a, b, c\n1, x,\"y, z\"\n2, \"x, y\",  z\n3, x,\n")))
        .containsExactly(row(1L, "x", "y, z"), row(2L, "x, y", " z"), row(3L, "x", null));
  }

  @Test
  void twoDelimitersThatFitAlikeAreRefused() {
    String text = "name;price, net\nx;1,5\n";
    assertBadFile(() -> csv(text), "commas", "semicolons", "--delimiter");
    assertThat(rows(csv(text, "--delimiter", "semicolon")))
        .containsExactly(row("x", decimal("1.5")));
    assertBadFile(() -> column("1,5 2,5"), "--delimiter");
    assertThat(column("a|b c|d", "--delimiter", ",").rows()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sales report\n",
        "Sales report\n\n",
        "Sales, first quarter\n\n",
        "Sales report~~\n",
        "Sales report~~\n~~\n",
        "\nSales\nBy region\n",
        "Exported~2024-01-31\nBy~Finance\n\n",
        "Exported~2024-01-31~\nBy~Finance~\n~~\n"
      })
  void titlesAreSkippedAndSaid(String title) {
    assertCleanWithAnyDelimiter(title + HEADER + ROWS, "the lines above it");
    assertBadFile(
        () -> csv((title + HEADER + ROWS + "4~a~5~6\n").replace("~", ",")),
        "line " + (title.lines().count() + 5));
  }

  @Test
  void aTitleThatIsNotSureNeedsSkip() {
    assertBadFile(() -> csv("People\na,b\nc,d\n"), "Line 1", "--skip");
    assertBadFile(() -> csv("People\na\tb\nc\td\n"), "tabs", "--skip");
    assertBadFile(() -> csv("Sales,,\n1,2,3\n4,5,6\n"), "title", "--skip");
    assertThat(rows(csv("People\na,b\nc,d\n", "--skip", "1"))).containsExactly(row("c", "d"));
    assertClean(csv("\"Sales\" report\n" + (HEADER + ROWS).replace("~", ";"), "--skip", "1"));
    assertBadFile(() -> csv("a,b\n1,2\n", "--skip", "5"), "empty below line 5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",score\nada,NA\nbo,5\ncy,6\n",
        "name,score\n\nada,NA\nbo,5\ncy,6\n",
        "a,b,,,\nx,4,,,\n,,,,\nsource,our,books,,\ny,5,,,\n",
        ",a,b\n\nr,x,y\ns,1,2\nt,3,4\n",
        "a,b,\r\r\nx,y,z\r\r\nq,1,s\r\r\nt,2,u\r\r\n",
        "country,2019,2020\nSE,1,2\nNO,3,4\nDK,5,6\n"
      })
  void dataIsNotTakenForTitles(String text) {
    assertThat(csv(text).rows()).isEqualTo(3);
  }

  /** Whatever is made of a ragged or thin table, no line of it may vanish without a word. */
  @Test
  void everyLineIsLoadedOrAccountedFor() {
    Random random = new Random(7);
    List<String> cells = List.of("", "", "a", "b c", "1", "2.5", "2024-01-31", "x;y", "p|q", " ");
    int loaded = 0;
    for (int round = 0; round < 600; round++) {
      int width = 1 + random.nextInt(4);
      List<String> lines = new ArrayList<>();
      for (int line = 2 + random.nextInt(5); line > 0; line--) {
        lines.add(
            Stream.generate(() -> cells.get(random.nextInt(cells.size())))
                .limit(random.nextInt(6) == 0 ? random.nextInt(5) : width)
                .collect(Collectors.joining(",")));
      }
      String text = String.join("\n", lines) + "\n";
      try {
        TableFile file = csv(text);
        loaded++;
        if (file.notes().stream().noneMatch(note -> note.matches(".*(Skipped|skipped).*"))) {
          assertThat(rows(file)).as(text).hasSize(lines.size() - 1);
        }
      } catch (TacitException e) {
        assertThat(e.getMessage()).as(text).containsAnyOf("--", "is empty");
      }
    }
    assertThat(loaded).isGreaterThan(200);
  }

  @Test
  void aFileWithNoHeaderNeedsNames() {
    String text = ROWS.replace("~", ",");
    assertBadFile(() -> csv(text), "Line 1 looks like data", "--header", "--skip 0");
    assertClean(csv(text, "--header", "id,city,qty"));
    assertClean(csv("a,b,c\n" + text, "--header", "id,city,qty", "--skip", "1"));
    assertThat(csv(text, "--skip", "0").rows()).isEqualTo(2);
    assertRefused(ErrorCode.BAD_REQUEST, () -> csv(text, "--header", "id,city"), "3 field(s)");
    assertNote(csv("city,2020\nOslo,5\n"), "taken as the header");
  }

  @Test
  void emptyRowsAreSkippedAndSaid() {
    String text = "\n" + HEADER + "  \n" + ROWS.replace("2~", "\n~~\n2~") + " ~~\n~ ~\n~\n";
    assertCleanWithAnyDelimiter(text, "Skipped 7 empty line(s). --empty-rows keep loads 3");
    assertThat(rows(csv("a,b\n,\n\n1,2\n", "--empty-rows", "keep")))
        .containsExactly(row(null, null), row(1L, 2L));
    assertThat(rows(csv("a,b\n\"\",\"\"\n"))).containsExactly(row("", ""));
    assertThat(csv("\"a\",\"b\"\n\"\",\"\"\n").rows()).isZero();
    assertFirstColumn(csv("v\n\n1\n\n", "--empty-rows", "skip"), DataType.integer(1), 1L);
  }

  @Test
  void paddingIsDroppedFromNames() {
    assertCleanWithAnyDelimiter("  id ~city\u00A0~\" qty\n\"\n" + ROWS, "stray spaces");
    assertThat(names(csv("\"unit\r\nprice\",\u001B[2J\n1,2\n")))
        .containsExactly("unit price", "[2J");
    assertThat(rows(csv("a,b\n1,  \n2,3\n"))).containsExactly(row(1L, null), row(2L, 3L));
  }

  @Test
  void anEmptyColumnAtTheEndIsLeftOut() {
    assertCleanWithAnyDelimiter((HEADER + ROWS).replace("\n", "~~\n"), "Left out 2 column(s)");
    assertBadFile(() -> csv("a,b,\n" + "1,2,\n".repeat(300) + "1,2,3\n"), "line 302", "no name");
    assertBadFile(() -> csv("name,note\nDoe, Jo,\n"), "line 2", "Quote values");
  }

  @Test
  void aLastRowOfTotalsNeedsAnAnswer() {
    String text = (HEADER + ROWS + "~Total:~12\n\n").replace("~", ",");
    assertBadFile(() -> csv(text), "line 5", "'Total:'", "--skip-last 1");
    assertClean(csv(text, "--skip-last", "1"));
    assertClean(csv(text + "Source: books\n", "--skip-last", "2"));
    assertBadFile(() -> csv(text + "Source: books\n"), "line 7", "--skip-last");
    assertThat(csv(text, "--skip-last", "0").rows()).isEqualTo(4);
    assertThat(csv("sex,n\nf,1\nTotal,1\nm,2\nTotal,2\n").rows()).isEqualTo(4);
  }

  @Test
  void otherTotalsAreRefusedOrNoted() {
    String rows = "k,n\na,10\nb,20\n";
    for (String label :
        List.of("Total sales", "TOTAL (2 rows)", "Total général", "Gesamtergebnis", " Subtotal")) {
      assertBadFile(() -> csv(rows + label + ",30\n"), "line 4", "--skip-last 1");
    }
    assertBadFile(() -> csv(rows + "Total,30\n,\nSource: books,\n"), "line 4", "--skip-last 2");
    String subtotals = rows + "Total,30\nc,5\nTotal,5\n";
    assertBadFile(() -> csv(subtotals + "Grand Total,35\n"), "line 7", "--skip-last 1");
    assertThat(csv(subtotals).notes())
        .anyMatch(note -> note.contains("2 row(s)") && note.contains("line 4"));
    assertThat(csv("k,n\nTotal,30\na,10\nb,20\n").notes())
        .anyMatch(note -> note.contains("word for a total"));
    assertThat(csv(rows + "Sumatra,30\nTotally,1\n").notes())
        .noneMatch(note -> note.contains("total"));
  }

  @Test
  void quotesMayBePlainText() {
    String joined = "item\tsize\npipe\t\"5\nrod\t6\"\n";
    assertNote(csv(joined), "--quote none");
    assertThat(rows(csv(joined, "--quote", "none")))
        .containsExactly(row("pipe", "\"5"), row("rod", "6\""));
    for (String delimiter : DELIMITERS) {
      assertBadFile(
          () -> csv("a~b\n1~2\n3~\"x\" y\n".replace("~", delimiter)), "line 3", "--quote");
      assertBadFile(() -> csv("a~b\n1~2\n3~\"x\n4~5\n".replace("~", delimiter)), "never closed");
    }
    assertNote(csv("\"a\",\"b\"\n\"x\",\"\"\n"), "--null \"\"");
  }

  @Test
  void aTblFileGetsItsNamesAndKeepsItsFirstRow() throws IOException {
    String text = "0|ALGERIA|0|\"slyly, final\"|\n1|PERU|1|even; bold |\n";
    Path stripped = Files.writeString(folder.resolve("nation.tbl"), text.replace("|\n", "\n"));
    for (TableFile file : List.of(csv(text), open(stripped))) {
      assertThat(names(file)).containsExactly("n_nationkey", "n_name", "n_regionkey", "n_comment");
      assertThat(rows(file))
          .containsExactly(
              row(0L, "ALGERIA", 0L, "\"slyly, final\""), row(1L, "PERU", 1L, "even; bold "));
      assertNote(file, "TPC-H");
    }
    assertBadFile(() -> csv("1|2|\n3|4|\n"), "--header");
    assertThat(rows(csv("1|2|\n3|4|\n", "--header", "a,b")))
        .containsExactly(row(1L, 2L), row(3L, 4L));
  }

  @ParameterizedTest
  @CsvSource({
    "separator, ;, delimiter",
    "--skip, 1, skip-last",
    "skip, -1, from 0",
    "skip-last, 99999999999, from 0",
    "delimiter, '', tab",
    "delimiter, \", tab",
    "encoding, ansi?, windows-1252",
    "encoding, klingon, windows-1252",
    "decimal, both, point or comma",
    "quote, single, double or none",
    "empty-rows, yes, keep or skip",
    "type, BIGINT, COLUMN=TYPE"
  })
  void aBadOptionNamesTheGoodOnes(String flag, String value, String remedy) {
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--" + flag, value), flag, remedy);
  }
}
