package dev.tacit.gateway.web;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A whole response. */
final class Reply {
  private final int status;
  private final String type;
  private final byte[] body;

  /** As RFC 9457 has it, with the code that every part of Tacit uses. */
  private record Problem(int status, ErrorCode code, String sqlState, String detail) {}

  Reply(int status, String type, byte[] body) {
    this.status = status;
    this.type = type;
    this.body = body;
  }

  static Reply json(int status, Object value) {
    return new Reply(status, "application/json", Json.write(value));
  }

  static Reply problem(TacitException failure) {
    ErrorCode code = failure.code();
    return new Reply(
        code.httpStatus(),
        "application/problem+json",
        Json.write(
            new Problem(
                code.httpStatus(),
                code,
                code.sqlState(),
                String.valueOf(failure.getMessage()).replace("--max-rows", "maxRows"))));
  }

  void send(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    if (status == ErrorCode.UNAUTHENTICATED.httpStatus()) {
      response.setHeader("WWW-Authenticate", "Bearer");
    } else if (status == ErrorCode.BUSY.httpStatus()) {
      response.setHeader("Retry-After", "1");
    }
    response.setContentType(type);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
