package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends FileFixture {
  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void readsQuotesAndUnicodeWithAnyLineEndAndMark(String end) {
    String body = "\"id\",text" + end + "1,\"a, \"\"b\"\"\nc\"" + end + "2,大阪 𐀀𐀁";
    for (String text : List.of(body, body + end, "\uFEFF" + body)) {
      TableFile file = csv(text);
      assertThat(names(file)).containsExactly("id", "text");
      assertThat(rows(file)).containsExactly(row(1L, "a, \"b\"\nc"), row(2L, "大阪 𐀀𐀁"));
      assertThat(file.notes()).isEmpty();
    }
  }

  @Test
  void emptyLineIsNullOnlyInAFileOfOneColumn() {
    assertFirstColumn(csv("v\n\n1\r\n\r\n2\n\n"), DataType.integer(1), null, 1L, null, 2L, null);
    TableFile wide = csv("a,b\n1,2\n\n3,4\n", "--columns", "a");
    assertFirstColumn(wide, DataType.integer(1), 1L, 3L);
    assertNote(wide, "Skipped 1 empty line");
  }

  @Test
  void quotedEmptyFieldIsTextOnlyInATextColumn() {
    TableFile file = csv("t,n,e\n\"\",\"\",\nx,1,\n");
    assertThat(file.columns())
        .containsExactly(
            new Column("t", DataType.TEXT, false),
            new Column("n", DataType.integer(1), true),
            new Column("e", DataType.TEXT, true));
    assertThat(rows(file)).containsExactly(row("", null, null), row("x", 1L, null));
  }

  @Test
  void markersAreTextUntilNamed() {
    assertFirstColumn(column("1 NA"), DataType.TEXT, "1", "NA");
    assertNote(column("1 NA"), "'NA' at line 3. If it marks a missing value, pass it to --null");
    assertFirstColumn(column("1 NA \"NA\"", "--null", "NA"), DataType.integer(1), 1L, null, null);
  }

  @Test
  void readsBooleans() {
    assertFirstColumn(column("TRUE false Yes no"), DataType.BOOLEAN, true, false, true, false);
    assertFirstColumn(column("Y N"), DataType.TEXT, "Y", "N");
    assertFirstColumn(column("Y 0", "--type", "v=boolean"), DataType.BOOLEAN, true, false);
    assertBadFile(() -> column("Y maybe", "--type", "v=boolean"), "line 3", "'maybe'");
  }

  @Test
  void badRowsNameTheirLineAndColumn() {
    assertBadFile(() -> csv("a,b\n\"x\ny\",1\n2\n"), "line 4, column 2 (b)");
    assertBadFile(() -> csv("a,b\n1,2,3\n"), "line 2, column 3");
    assertBadFile(() -> csv("a,b\n1,\"x\"y\n"), "line 2, column 2", "quote");
    assertBadFile(() -> csv("a,b\n1,\"x\n2,3\n"), "line 2, column 2", "never closed");
    assertBadFile(() -> csv("a,b\n1,\"x\"\""), "line 2, column 2", "never closed");
    assertBadFile(() -> csv("a,b\n1,x\0\n"), "line 2, column 2", "NUL");
  }

  @Test
  void invalidUtf8IsFoundFarIntoTheFile() {
    String text = "a,b\n" + "1,x\n".repeat(20_000) + "2,café";
    assertBadFile(
        () -> open(write(text.getBytes(StandardCharsets.ISO_8859_1))),
        "line 20002, column 2",
        "UTF-8");
  }

  @Test
  void emptyAndRepeatedNamesAreRenamed() {
    TableFile file = csv("a,A,, b ,a_2\n1,2,3,4,5\n");
    assertThat(names(file)).containsExactly("a", "A_3", "column_3", "b", "a_2");
    assertThat(file.notes()).hasSize(3);
    assertThat(names(csv("PAR1,PAR2\n1,2\n"))).containsExactly("PAR1", "PAR2");
  }

  @Test
  void optionsMatchNamesIgnoringCase() {
    TableFile file = csv("Id,Skip,Zip\n1,x,501\n", "--columns", "zip,ID", "--type", "ZIP=text");
    assertThat(names(file)).containsExactly("Zip", "Id");
    assertThat(rows(file)).containsExactly(row("501", 1L));
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--columns", "w"), "\"w\"", "\"v\"");
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--columns", "v,V"), "twice");
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--type", "w=DATE"), "--type");
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--type", "v=MONEY"), "DECIMAL");
    assertBadFile(() -> column("32768", "--type", "v=SMALLINT"), "line 2", "does not fit SMALLINT");
    assertBadFile(() -> column("1.5", "--type", "v=INT"), "does not fit INTEGER");
    assertBadFile(() -> column("1e39", "--type", "v=REAL"), "does not fit REAL");
    assertBadFile(() -> column("abc", "--type", "v=varchar(2)"), "too long for VARCHAR(2)");
    assertBadFile(() -> column("abc", "--type", "v=UUID"), "line 2", "32 hexadecimal digits");
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--type", "v=DECIMAL(39,0)"), "38");
  }

  @Test
  void missingEmptyAndChangedFilesAreRefused() throws IOException {
    assertBadFile(() -> open(folder.resolve("absent.csv")), "no file");
    assertBadFile(() -> open(folder), "not a regular file");
    assertBadFile(() -> csv(""), "empty");
    Path path = Files.writeString(folder.resolve("t.csv"), "v\n1\n");
    TableFile file = open(path);
    Files.writeString(path, "v\n12\n");
    assertBadFile(() -> rows(file), "changed");
  }
}
