package dev.tacit.protocol.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding the flags in a message. */
class LoadFlagsTest {
  private static final LoadFlags MARKED =
      (flag, value) -> Optional.of("<" + flag + ":" + value + ">");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
              Pass --skip 2.                                   | Use <skip:2>.
              or pass --skip-last N if                         | or use <skip-last:N> if
              --skip sets their number; see --decimal.         | <skip:null> sets their number; see <decimal:null>.
              --decimal point or --decimal comma               | <decimal:point> or <decimal:comma>
              with --type "a b=DATE", or --type c=DATE.        | with <type:"a b=DATE">, or <type:c=DATE>.
              pass --date-format %d/%m/%Y.                     | use <date-format:%d/%m/%Y>.
              The value "x --null $1" at `tacit load --public` | The value "x --null $1" at `tacit load --public`
              The file's 'x --null' needs --null               | The file's 'x --null' needs <null:null>
          --users, a--type and --types                     | --users, a--type and --types
          """)
  void onlyAFlagOfALoadIsReworded(String message, String reworded) {
    assertThat(MARKED.reword(message)).isEqualTo(reworded);
    assertThat(LoadFlags.AS_WRITTEN.reword(message)).isEqualTo(message);
  }
}
