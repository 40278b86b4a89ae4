package dev.tacit.gateway.web;

import com.google.common.base.CharMatcher;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/** A response. */
final class Reply {

  private final int status;
  private final String type;
  private final Body body;

  /** As RFC 9457 has it, with the code that every part of Tacit uses. */
  record Problem(int status, ErrorCode code, String sqlState, String detail) {
    static Problem of(TacitException failure, HttpServletRequest request) {
      ErrorCode code = failure.code();
      return new Problem(
          code.httpStatus(), code, code.sqlState(), failure.message(Wording.of(request)));
    }
  }

  /** Writes what follows the headers. */
  interface Body {
    void write(HttpServletResponse response) throws IOException;
  }

  Reply(int status, String type, Body body) {
    this.status = status;
    this.type = type;
    this.body = body;
  }

  Reply(int status, String type, byte[] whole) {
    this(
        status,
        type,
        response -> {
          response.setContentLength(whole.length);
          response.getOutputStream().write(whole);
        });
  }

  /**
   * For a form that has no place for notes. A header is ASCII, so each other character becomes a
   * question mark.
   */
  Reply withNotes(List<String> notes) {
    return new Reply(
        status,
        type,
        response -> {
          notes.forEach(
              note ->
                  response.addHeader(
                      "Tacit-Note", CharMatcher.inRange(' ', '~').negate().replaceFrom(note, '?')));
          body.write(response);
        });
  }

  static Reply json(int status, Object value) {
    return new Reply(status, "application/json", Json.write(value));
  }

  static Reply problem(TacitException failure, HttpServletRequest request) {
    return new Reply(
        failure.code().httpStatus(),
        "application/problem+json",
        Json.write(Problem.of(failure, request)));
  }

  void send(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    if (status == ErrorCode.UNAUTHENTICATED.httpStatus()) {
      response.setHeader("WWW-Authenticate", "Bearer");
    } else if (status == ErrorCode.BUSY.httpStatus()) {
      response.setHeader("Retry-After", "1");
    }
    response.setContentType(type);
    body.write(response);
  }
}
