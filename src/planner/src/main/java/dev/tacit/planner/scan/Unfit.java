package dev.tacit.planner.scan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.function.Supplier;

/**
 * No scan can do one source's part of a step, but the client could, from that source's matching
 * rows.
 */
final class Unfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int source;
  final TacitException refusal;

  Unfit(int source, TacitException refusal) {
    this.source = source;
    this.refusal = refusal;
  }

  /**
   * Whether a refusal is for what a scan cannot compute, and not for a role or a domain that a
   * column lacks.
   */
  static boolean covers(TacitException refusal) {
    return refusal.code() == ErrorCode.UNSUPPORTED || refusal.code() == ErrorCode.LIMIT_EXCEEDED;
  }

  static <T> T blaming(int source, Supplier<T> work) {
    try {
      return work.get();
    } catch (TacitException e) {
      throw covers(e) ? new Unfit(source, e) : e;
    }
  }
}
