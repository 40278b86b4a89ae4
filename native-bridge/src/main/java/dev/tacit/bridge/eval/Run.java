package dev.tacit.bridge.eval;

import dev.tacit.bridge.Handle;
import java.util.List;

/** One query's pass over a circuit. Closing it from another thread cancels the call in progress. */
public final class Run extends Handle {
  /** Checks the keys and the input ciphertexts. */
  public Run(
      LoadedCircuit circuit, List<EvaluationKey> keys, List<byte[]> inputs, long memoryLimit) {
    super(
        () ->
            using(
                List.of(circuit),
                ids ->
                    using(
                        keys,
                        keyIds ->
                            start(ids[0], keyIds, inputs.toArray(byte[][]::new), memoryLimit))));
  }

  /** Runs the circuit on the chunks, on all cores, and adds the results to the block's totals. */
  public void add(List<LoadedChunk> chunks) {
    using(
        chunks,
        ids ->
            call(
                run -> {
                  addChunks(run, ids);
                  return true;
                }));
  }

  /**
   * Ends a block and returns its outputs, masked, re-randomized and flooded.
   *
   * @param results for each output, the result that each slot adds up to, below the slot count
   * @param offsets for each output, nothing, or a residue for each slot that is added to its result
   */
  public List<byte[]> finish(List<int[]> results, List<long[]> offsets) {
    return fill(
        new byte[results.size()][],
        (out, run) ->
            finishBlock(run, results.toArray(int[][]::new), offsets.toArray(long[][]::new), out));
  }

  /** Ends a block of stored planes, whose outputs need no seal. */
  public List<byte[]> finish(int outputs) {
    return fill(
        new byte[outputs][], (out, run) -> finishBlock(run, new int[0][], new long[0][], out));
  }

  /** Ends a block of plaintext operands that the key's holder may learn whole, as sealed pages. */
  public List<byte[]> finishUnsealed(int outputs) {
    return fill(new byte[outputs][], (out, run) -> finishBlockUnsealed(run, out));
  }

  /** Takes the totals so far, for {@link #merge} in another run of the same query. */
  public byte[] partial() {
    return call(Run::takePartial);
  }

  /** Adds totals to the block's. A run that does this takes no chunks. */
  public void merge(byte[] partial) {
    call(
        run -> {
          mergePartial(run, partial);
          return true;
        });
  }

  private static native byte[] takePartial(long run);

  private static native void mergePartial(long run, byte[] partial);

  private static native long start(long circuit, long[] keys, byte[][] inputs, long memoryLimit);

  private static native void addChunks(long run, long[] chunks);

  private static native void finishBlock(long run, int[][] results, long[][] offsets, byte[][] out);

  private static native void finishBlockUnsealed(long run, byte[][] out);
}
