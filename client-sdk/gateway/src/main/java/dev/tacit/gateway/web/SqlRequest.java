package dev.tacit.gateway.web;

import dev.tacit.gateway.user.Preferences;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sql.type.Zones;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The body of a request that carries a statement. */
record SqlRequest(String sql, List<?> parameters, Preferences preferences) {
  private static final int LONGEST_BYTES = 16 << 20;
  private static final JsonMapper EXACT =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private record Body(
      @Nullable String sql,
      @Nullable List<Object> parameters,
      @Nullable Integer maxRows,
      @Nullable Long maxRead,
      @Nullable Boolean gate,
      @Nullable String timeZone,
      @Nullable Boolean stream,
      @Nullable Boolean verify) {}

  static SqlRequest read(Call call) throws IOException {
    byte[] bytes = call.request().getInputStream().readNBytes(LONGEST_BYTES + 1);
    if (bytes.length > LONGEST_BYTES) {
      throw new TacitException(
          ErrorCode.TOO_LARGE, "The request is over 16 MiB. Load many rows as a file.");
    }
    Body body;
    try {
      body = EXACT.readValue(bytes, Body.class);
    } catch (JacksonException e) {
      // Its message quotes the body.
      body = null;
    }
    if (body == null || body.sql == null) {
      throw Call.refusal(
          "The body is not a statement. Send JSON like {\"sql\": \"SELECT ...\", \"parameters\":"
              + " [1, \"a\"], \"maxRows\": 1000, \"maxRead\": 64, \"timeZone\": \"UTC\","
              + " \"stream\": false, \"verify\": false}, in which only sql is required.");
    }
    return new SqlRequest(
        body.sql,
        Objects.requireNonNullElse(body.parameters, List.of()),
        new Preferences(
            body.maxRows,
            body.maxRead,
            body.timeZone == null ? null : Zones.option(body.timeZone),
            Boolean.TRUE.equals(body.stream),
            Boolean.TRUE.equals(body.verify),
            Boolean.TRUE.equals(body.gate)));
  }

  /** Whether it is a query that asks for pages. */
  boolean streams() {
    return preferences.stream() && StatementKind.of(sql) == StatementKind.QUERY;
  }

  @Override
  public String toString() {
    return "SqlRequest[redacted]";
  }
}
