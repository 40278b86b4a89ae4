package dev.tacit.gateway.user;

import dev.tacit.sdk.TacitClient;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a request or a connection has set for itself. Null leaves the gateway's own value.
 *
 * @param stream whether a query's rows come in pages
 */
public record Preferences(@Nullable Integer maxRows, @Nullable ZoneId timeZone, boolean stream) {
  public TacitClient on(TacitClient shared) {
    TacitClient capped = maxRows == null ? shared : shared.withMaxRows(maxRows);
    return timeZone == null ? capped : capped.withTimeZone(timeZone);
  }
}
