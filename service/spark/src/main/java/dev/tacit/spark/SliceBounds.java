package dev.tacit.spark;

/**
 * Where a pass may be cut into slices. None crosses the end of a block.
 *
 * @param least the fewest chunks that are worth a task; only a whole block may have fewer
 */
record SliceBounds(int chunks, int chunksPerBlock, int least) {
  boolean divides() {
    return end(0, 1) < chunks;
  }

  /** The end of the next slice, if the rest of its block goes in even ones of about that length. */
  int end(int first, int length) {
    int rest = Math.min(chunks - first, chunksPerBlock - first % chunksPerBlock);
    int slices = Math.max(1, Math.min(rest / least, 1 + (rest - 1) / length));
    return first + 1 + (rest - 1) / slices;
  }

  boolean endsBlock(int end) {
    return end == chunks || end % chunksPerBlock == 0;
  }
}
