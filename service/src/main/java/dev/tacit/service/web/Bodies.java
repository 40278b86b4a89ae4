package dev.tacit.service.web;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads request bodies, never past the size that the route allows. */
public final class Bodies {
  private Bodies() {}

  public static <T> T json(InputStream body, long limit, String what, Class<T> type) {
    return Json.read(read(body, limit, what), type, ErrorCode.BAD_REQUEST);
  }

  /**
   * Refuses a member that the record lacks, and the lack of a required one: a typo must not loosen
   * a restriction.
   */
  public static <T extends Record> T exactJson(
      InputStream body, long limit, String what, Class<T> type, String... required) {
    byte[] json = read(body, limit, what);
    Map<?, ?> members = Json.read(json, Map.class, ErrorCode.BAD_REQUEST);
    List<String> known =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
    require(
        members.keySet().stream().map(String::valueOf).allMatch(known::contains)
            && Arrays.stream(required).allMatch(members::containsKey),
        "The members of "
            + what
            + " are "
            + known
            + ". Send no others, and at least "
            + List.of(required)
            + ".");
    return Json.readStrictly(json, type, ErrorCode.BAD_REQUEST);
  }

  public static byte[] read(InputStream body, long limit, String what) {
    try {
      return bounded(body, limit, what).readAllBytes();
    } catch (IOException e) {
      throw endedEarly();
    }
  }

  /**
   * A body whose own failures are refusals, so that an IOException while storing it is the
   * storage's.
   */
  public static InputStream bounded(InputStream body, long limit, String what) {
    return new FilterInputStream(body) {
      private long count;

      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        int read;
        try {
          read = in.read(into, offset, length);
        } catch (IOException e) {
          throw endedEarly();
        }
        count += Math.max(0, read);
        if (count > limit) {
          throw tooLarge(limit, what);
        }
        return read;
      }
    };
  }

  public static TacitException tooLarge(long limit, String what) {
    return new TacitException(
        ErrorCode.TOO_LARGE,
        "The body is over the limit of "
            + limit
            + " bytes for "
            + what
            + ". Send less at a time, as a Tacit client does.");
  }

  /** Refuses a body that parsed, unless it has what the route needs. */
  public static void require(boolean whole, String remedy) {
    if (!whole) {
      throw new TacitException(ErrorCode.BAD_REQUEST, remedy);
    }
  }

  static TacitException endedEarly() {
    return new TacitException(ErrorCode.BAD_REQUEST, "The body ended early. Send it again.");
  }
}
