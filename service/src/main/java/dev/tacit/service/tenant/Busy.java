package dev.tacit.service.tenant;

/** A refusal for lack of room, which says when to come back. */
public final class Busy extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long seconds;

  public Busy(String cause, long seconds) {
    super(cause + " Try again in " + Math.max(1, seconds) + " s.");
    this.seconds = Math.max(1, seconds);
  }

  public long seconds() {
    return seconds;
  }
}
