package dev.tacit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.Parser.ParseContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellInputTest {
  private static final List<TableInfo> TABLES =
      List.of(
          table("sales", "city", "Unit Price", "order", "c\033[2J"),
          table("staff", "salary", "citizen"),
          table("acme.parts", "weight"));

  private static TableInfo table(String name, String... columns) {
    return new TableInfo(
        name, 1, 0, Stream.of(columns).map(c -> new Column(c, DataType.TEXT, false)).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELE^                               => SELECT
          sele^                               => select
          SELECT 1 FROM s^                    => sales,staff
          SELECT 1 FROM sales join ac^        => acme.parts
          SELECT 1 FROM acme.^                => acme.parts
          \\d sa^                             => sales
          SELECT ci^                          => city,citizen
          SELECT SUM(CI^) FROM sales          => city
          SELECT s.ci^ FROM staff s           => s.citizen
          SELECT wei^ FROM acme.parts         => weight
          SELECT unit^ FROM sales             => "Unit Price"
          SELECT s."Unit P^ FROM sales s      => s."Unit Price"
          SELECT ord^ FROM sales              => "order",order
          SELECT "c^ FROM sales               => city
          SELECT 1 FROM sales WHERE a = 'ci^  => ``
          SELECT 1 -- ci^                     => ``
          """)
  void tabOffersWhatFitsAtTheCursor(String typed, String offers) {
    List<Candidate> candidates = new ArrayList<>();
    new Completions(() -> TABLES)
        .complete(
            null,
            new ShellParser()
                .parse(typed.replace("^", ""), typed.indexOf('^'), ParseContext.COMPLETE),
            candidates);
    assertThat(candidates.stream().map(Candidate::value).collect(Collectors.joining(",")))
        .isEqualTo(offers);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1", "SELECT ';", "a; b", "a -- ;", "/* ;", "a \";", "help me"})
  void enterContinuesAnUnfinishedStatement(String typed) {
    assertThatThrownBy(() -> new ShellParser().parse(typed, 0, ParseContext.ACCEPT_LINE))
        .isInstanceOf(EOFError.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a\n';';", "a; b; -- done", "-- only this", "\\d t", "QUIT"})
  void enterAcceptsAWholeInput(String typed) {
    assertThat(new ShellParser().parse(typed, 0, ParseContext.ACCEPT_LINE).line()).isEqualTo(typed);
  }
}
