package dev.tacit.protocol.error;

/** What a client says when work within every other limit does not fit its heap. */
public final class OutOfMemory {
  private OutOfMemory() {}

  public static TacitException refusal() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        ("The work needs more than the %d MB of Java's heap. Give it fewer rows or columns at a"
                + " time, or more memory, as with TACIT_JAVA_OPTS=-Xmx%dm.")
            .formatted(megabytes, 2 * megabytes));
  }
}
