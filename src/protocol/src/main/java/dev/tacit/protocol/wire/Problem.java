package dev.tacit.protocol.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of an RFC 9457 problem that a client reads. */
public record Problem(
    @Nullable String code,
    @Nullable String detail,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<SettingOffer> offers) {
  public Problem(@Nullable String code, @Nullable String detail) {
    this(code, detail, null);
  }

  public TacitException toException() {
    ErrorCode known =
        Arrays.stream(ErrorCode.values())
            .filter(c -> c.name().equals(code))
            .findFirst()
            .orElse(ErrorCode.INTERNAL);
    return new TacitException(
            known, detail == null ? "The service failed without saying why. See its log." : detail)
        .offering(offers == null ? List.of() : offers);
  }
}
