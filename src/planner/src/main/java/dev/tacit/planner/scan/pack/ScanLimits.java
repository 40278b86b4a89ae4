package dev.tacit.planner.scan.pack;

import dev.tacit.circuit.Costs;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;

/**
 * The stated limits on a scan. The client checks them before any request, and the service again.
 */
public final class ScanLimits {
  private ScanLimits() {}

  public static double seconds(Ring ring, Circuit circuit, int chunks, int chunksPerBlock) {
    return chunks == 0
        ? 0
        : new Costs(ring)
            .seconds(
                circuit,
                Powers.cover(chunks, chunksPerBlock),
                chunksPerBlock,
                1,
                circuit.operands());
  }

  /** How many chunks cost as much as packing the totals of a block, and at least one. */
  public static int chunksPerFinish(Ring ring, Circuit circuit) {
    IntToDoubleFunction blocks =
        count -> new Costs(ring).seconds(circuit, count, 0, 1, circuit.operands());
    double oneBlock = blocks.applyAsDouble(1);
    double chunk = seconds(ring, circuit, 1, 1) - oneBlock;
    double packing = blocks.applyAsDouble(2) - oneBlock - new Costs(ring).outputs(circuit);
    return Math.max(1, (int) (packing / chunk));
  }

  /** The first limit that {@code count} scans like this one pass. */
  static Optional<TacitException> excess(Scan scan, int count, long mostSeconds) {
    return excess(
        scan.ring(), scan.request(""), scan.table().chunks(scan.ring()), count, mostSeconds);
  }

  public static void check(Ring ring, ScanRequest request, int chunks, long mostSeconds) {
    excess(ring, request, chunks, 1, mostSeconds)
        .ifPresent(
            refusal -> {
              throw refusal;
            });
  }

  public static Optional<TacitException> excess(
      Ring ring, ScanRequest request, int chunks, int count, long mostSeconds) {
    return excess(
            count * seconds(ring, request.circuit(), chunks, request.chunksPerBlock()),
            (double) mostSeconds,
            "seconds of CPU")
        .or(
            () ->
                excess(
                    new Costs(ring).memory(request.circuit()) / 1e6,
                    Limits.SCAN_MEMORY / 1e6,
                    "MB of memory"))
        .or(
            () ->
                excess(request.inputBytes(ring) / 1e6, Limits.REQUEST_BYTES / 1e6, "MB of request"))
        .or(
            () ->
                excess(
                    count * (request.replyBytes(ring, chunks) / 1e6),
                    Limits.REPLY_BYTES / 1e6,
                    "MB of reply"))
        .or(
            () ->
                excess(
                    request.circuit().keys().stream().mapToLong(ring::keyBytes).sum() / 1e6,
                    Limits.KEY_BYTES / 1e6,
                    "MB of keys"));
  }

  /** The refusal, if more is needed than the limit allows. */
  public static Optional<TacitException> excess(double needed, double limit, String unit) {
    return needed <= limit
        ? Optional.empty()
        : Optional.of(
            new TacitException(
                ErrorCode.LIMIT_EXCEEDED,
                String.format(
                    Locale.ROOT,
                    "The query needs about %,.0f %s, and the limit is %,.0f. Group or join by fewer"
                        + " or narrower columns, and use fewer aggregates and shorter lists.",
                    needed,
                    unit,
                    limit)));
  }
}
