package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.QueryResult;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalTest {
  /** Every control character, line separator and bidirectional control of Unicode. */
  private static final String ACTIVE =
      IntStream.concat(
              IntStream.rangeClosed(0, 0x9F).filter(Character::isISOControl),
              IntStream.of(
                  0x61C, 0x200E, 0x200F, 0x2028, 0x2029, 0x202A, 0x202B, 0x202C, 0x202D, 0x202E,
                  0x2066, 0x2067, 0x2068, 0x2069))
          .mapToObj(Character::toString)
          .collect(Collectors.joining());

  private static final List<QueryResult.Column> COLUMNS =
      List.of(new QueryResult.Column("name" + ACTIVE, DataType.Kind.TEXT));
  private static final List<List<String>> ROWS = List.of(List.of("value" + ACTIVE));

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private record Answer(List<String> columns, List<List<String>> rows) {}

  private Terminal terminal(boolean interactive) {
    return new Terminal(
        Reader.nullReader(), new PrintWriter(out), new PrintWriter(err), Map.of(), interactive);
  }

  private static void assertInert(StringWriter text) {
    assertThat(text.toString()).contains("\\u001B", "\\u202E").matches("[ -~\\n\\t]*");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void noFormatDrivesAScreen(Format format) {
    format.print(COLUMNS, ROWS, terminal(true).data());
    assertInert(out);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void jsonKeepsItsMeaningOnAScreenAndInAPipe(boolean screen) {
    Format.JSON.print(COLUMNS, ROWS, terminal(screen).data());
    assertThat(Json.read(out.toString().getBytes(UTF_8), Answer.class, ErrorCode.INTERNAL))
        .isEqualTo(new Answer(List.of("name" + ACTIVE), ROWS));
  }

  @Test
  void csvInAPipeIsExact() {
    Format.CSV.print(COLUMNS, ROWS, terminal(false).data());
    String quoted = ACTIVE + "\"\n";
    assertThat(out).hasToString("\"name" + quoted + "\"value" + quoted);
  }

  @Test
  void aValueCannotForgeARowOfATable() {
    Format.TABLE.print(COLUMNS, ROWS, terminal(false).data());
    assertInert(out);
    assertThat(out.toString()).hasLineCount(3).doesNotContain("\t");
  }

  @Test
  void messagesAreInertWhereverTheyGo() {
    Terminal terminal = terminal(false);
    terminal.out().printf("%s%n", ACTIVE);
    terminal.report(new TacitException(ErrorCode.BUSY, ACTIVE));
    assertThat(err.toString()).hasLineCount(1);
    terminal.err().println(ACTIVE);
    assertInert(out);
    assertInert(err);
  }

  @Test
  void ordinaryTextIsKeptAndAligned() {
    Format.TABLE.print(
        List.of(
            new QueryResult.Column("city", DataType.Kind.TEXT),
            new QueryResult.Column("n", DataType.Kind.INTEGER)),
        List.of(List.of("大阪市", 1), List.of("Malmö", 22), List.of("a\\b", 3)),
        terminal(true).data());
    assertThat(out.toString().lines())
        .containsExactly("city   |  n", "-------+---", "大阪市 |  1", "Malmö  | 22", "a\\b    |  3");
  }

  @Test
  void progressGivesWayToAMessage() {
    Terminal terminal = terminal(true);
    terminal.status().show("long");
    terminal.status().show("so");
    terminal.err().println("note");
    assertThat(err).hasToString("\rlong\rso  \r      \rnote\n");
  }
}
