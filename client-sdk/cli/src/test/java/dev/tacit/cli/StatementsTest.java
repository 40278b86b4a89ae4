package dev.tacit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  private static List<String> split(String text) throws IOException {
    Reader in = new StringReader(text);
    List<String> all = new ArrayList<>();
    for (Optional<String> next = Statements.next(in);
        next.isPresent();
        next = Statements.next(in)) {
      all.add(next.get());
    }
    return all;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a ';'",
        "a 'it''s;'",
        "a \"x;y\"",
        "a -- it's; \n b",
        "a /* ; ' */ b",
        "a /*/;*/ b",
        "a /**/* b",
        "a '-'- b",
        "a '--' b",
        "-- first;\na",
        "a ''"
      })
  void semicolonsEndAStatementOnlyOutsideQuotesAndComments(String statement) throws IOException {
    assertThat(split(statement + ";\n" + statement)).containsExactly(statement, statement);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "'", "/*", "--"})
  void aStatementIsRefusedAsSoonAsItIsTooLong(String start) throws IOException {
    Reader in = new StringReader(start + "x".repeat(2 << 20));
    assertThatThrownBy(() -> Statements.next(in)).hasMessageContaining("over 1048576 characters");
    assertThat(in.skip(Long.MAX_VALUE)).isGreaterThan(1_000_000);
  }

  @Test
  void commentsAndEmptyStatementsAreSkipped() throws IOException {
    assertThat(split("\uFEFF ;; /* x */ ; a; -- the end")).containsExactly("a");
  }

  @Test
  void aSkippedCommentDoesNotHideTheNextOne() throws IOException {
    assertThat(split("/* a long comment */; -- ;\na")).containsExactly("-- ;\na");
  }

  @Test
  void aStatementIsReturnedWithoutReadingPastItsEnd() throws IOException {
    Reader input = new StringReader("a;b");
    assertThat(Statements.next(input)).hasValue("a");
    assertThat(input.read()).isEqualTo('b');
  }
}
