package dev.tacit.service.web;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.io.InputStream;

/** Reads request bodies, never past the size that the route allows. */
public final class Bodies {
  private Bodies() {}

  public static <T> T json(InputStream body, long limit, String what, Class<T> type) {
    return Json.read(read(body, limit, what), type, ErrorCode.BAD_REQUEST);
  }

  public static byte[] read(InputStream body, long limit, String what) {
    try {
      byte[] bytes = body.readNBytes(Math.toIntExact(limit + 1));
      if (bytes.length > limit) {
        throw new TacitException(
            ErrorCode.TOO_LARGE,
            "The body is over the "
                + limit
                + " bytes that "
                + what
                + " takes. Send it as a Tacit client makes it.");
      }
      return bytes;
    } catch (IOException e) {
      throw new TacitException(ErrorCode.BAD_REQUEST, "The body ended early. Send it again.", e);
    }
  }
}
