package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends FileFixture {
  private TableFile json(String text, String... flags) {
    return csv(text.replace('\'', '"'), flags);
  }

  @Test
  void keysAreColumnsWhereverTheyAppear() {
    String first = "{'id':1,'day':'2024-01-31','ok':true,'zip':'02134','note':''}";
    String second = "{'late':0.1234567890123456789012,'zip':'10001','note':null,'id':2}";
    for (String text :
        List.of(
            first + "\n" + second,
            "\r\n" + first + "\r\n \r\n" + second + "\r\n",
            "[\n" + first + ",\n" + second + "]")) {
      TableFile file = json(text);
      assertThat(names(file)).containsExactly("id", "day", "ok", "zip", "note", "late");
      assertThat(rows(file))
          .containsExactly(
              row(1L, date("2024-01-31"), true, "02134", "", null),
              row(2L, null, null, "10001", null, decimal("0.1234567890123456789012")));
    }
  }

  @Test
  void numbersAreNeverCodesNorGrouped() {
    assertFirstColumn(json("{'v':1E5}"), DataType.decimal(6, 0), decimal("100000"));
    assertThat(rows(json("{'a':1.234,'b':'1,5'}", "--decimal", "comma")))
        .containsExactly(row(decimal("1.234"), decimal("1.5")));
    assertThat(rows(json("{'a':1.234,'b':'1.234,5'}\n{'a':'2'}")))
        .startsWith(row(decimal("1.234"), decimal("1234.5")));
    assertBadFile(() -> json("{'v':1}\n{'v':NaN}"), "line 2", "'NaN'", "--null");
    assertFirstColumn(
        json("{'v':NaN}\n{'v':1}", "--null", "NaN"), DataType.decimal(1, 0), null, decimal("1"));
  }

  @Test
  void nestedValuesMustBeLeftOut() {
    String text = "{'tags':'x','v':1}\n{'tags':[{'v':9}],'v':2}";
    assertBadFile(() -> json(text), "\"tags\"", "--columns");
    assertFirstColumn(json(text, "--columns", "v"), DataType.integer(1), 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'v':2",
        "{'v':2,}",
        "{'v':2,'v':3}",
        "[2]",
        "7",
        "v,w",
        "{'v':'\\u0000'}",
        "{'v':'\\ud800'}"
      })
  void aBadLineIsNamed(String line) {
    assertBadFile(() -> json("{'v':1}\n" + line), "line 2");
  }

  @Test
  void optionsForDelimitedTextAreRefused() {
    assertRefused(ErrorCode.BAD_REQUEST, () -> json("{'v':1}", "--skip", "1"), "JSON", "--skip");
    assertThat(names(csv("{id},b\n1,2\n"))).containsExactly("{id}", "b");
  }
}
