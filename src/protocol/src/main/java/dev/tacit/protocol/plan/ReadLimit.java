package dev.tacit.protocol.plan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;

/** The most that one query may read of whole sealed columns. */
public record ReadLimit(long megabytes) {
  public static final ReadLimit DEFAULT = new ReadLimit(64);
  public static final ReadLimit NOTHING = new ReadLimit(0);

  private static final long MEGABYTE = 1_000_000;
  private static final long MOST = 999_999_999;

  public static final ReadLimit ANYTHING = new ReadLimit(MOST);

  public ReadLimit {
    if (megabytes < 0 || megabytes > MOST) {
      throw unusable();
    }
  }

  public static ReadLimit parse(String megabytes) {
    if (!megabytes.matches("\\d{1,9}")) {
      throw unusable();
    }
    return new ReadLimit(Long.parseLong(megabytes));
  }

  /** The least that allows so many bytes. */
  public static ReadLimit covering(long bytes) {
    return new ReadLimit(Math.max(1, (bytes + MEGABYTE - 1) / MEGABYTE));
  }

  public boolean allows(long bytes) {
    return covering(bytes).megabytes <= megabytes;
  }

  private static TacitException unusable() {
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "The limit on reads is a whole number of megabytes, from 0 to " + MOST + ". Give one.");
  }
}
