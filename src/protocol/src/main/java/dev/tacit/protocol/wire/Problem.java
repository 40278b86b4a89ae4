package dev.tacit.protocol.wire;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The members of an RFC 9457 problem that a client reads. */
public record Problem(@Nullable String code, @Nullable String detail) {
  public TacitException toException() {
    ErrorCode known =
        Arrays.stream(ErrorCode.values())
            .filter(c -> c.name().equals(code))
            .findFirst()
            .orElse(ErrorCode.INTERNAL);
    return new TacitException(
        known, detail == null ? "The service failed without saying why. See its log." : detail);
  }
}
