package dev.tacit.sdk.log;

import dev.tacit.protocol.encrypted.LogSize;

/**
 * How far a log may grow. It counts slots and padded bytes, so no value decides when a log is
 * folded.
 */
public record LogBound(int added, int removed, long bytes) {
  /** Each deleted row costs every later lookup an entry, and every scan some work in the clear. */
  public static final LogBound DEFAULT = new LogBound(16_384, 1024, 16_000_000);

  public boolean isPassedBy(LogSize size, long sealedBytes) {
    return size.added() > added || size.removed() > removed || sealedBytes > bytes;
  }

  /** A log passes this only if those who should have folded it could not. */
  public LogBound twice() {
    return new LogBound(2 * added, 2 * removed, 2 * bytes);
  }
}
