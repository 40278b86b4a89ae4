package dev.tacit.gateway.user;

import dev.tacit.sdk.TacitClient;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a request or a connection has set for itself. Null leaves the gateway's own value.
 *
 * @param maxRead in megabytes
 * @param stream whether a query's rows come in pages
 * @param verify whether a query's answer is checked against the sealed columns
 * @param gate whether the server must decide HAVING and PREDICT on a cube
 */
public record Preferences(
    @Nullable Integer maxRows,
    @Nullable Long maxRead,
    @Nullable ZoneId timeZone,
    boolean stream,
    boolean verify,
    boolean gate) {
  public Preferences withMaxRows(int rows) {
    return new Preferences(rows, maxRead, timeZone, stream, verify, gate);
  }

  public Preferences inPagesOf(int rows) {
    return new Preferences(rows, maxRead, timeZone, true, verify, gate);
  }

  public TacitClient on(TacitClient shared) {
    TacitClient capped = maxRows == null ? shared : shared.withMaxRows(maxRows);
    TacitClient limited = maxRead == null ? capped : capped.withMaxRead(maxRead);
    TacitClient gated = gate ? limited.withGate(true) : limited;
    return timeZone == null ? gated : gated.withTimeZone(timeZone);
  }
}
