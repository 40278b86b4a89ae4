package dev.tacit.sql.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks a refusal. The tests spell values that must not show as hush or 777. */
final class Refusals {
  private Refusals() {}

  static void assertRefused(ThrowingCallable work, ErrorCode code, String text) {
    TacitException refusal = catchThrowableOfType(TacitException.class, work);
    assertThat(refusal).as("a refusal with: " + text).isNotNull();
    assertThat(refusal.code() + " " + refusal.getMessage())
        .startsWith(code + " ")
        .contains(text)
        .doesNotContain("hush", "777");
  }
}
