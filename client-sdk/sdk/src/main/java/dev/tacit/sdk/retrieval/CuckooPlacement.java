package dev.tacit.sdk.retrieval;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.sdk.trust.Corruption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each wanted row a bucket of its own, among those that hold it: a bipartite matching. */
public final class CuckooPlacement {
  private CuckooPlacement() {}

  /** The bucket of each position, counted through all tables. */
  public static int[] place(Retrieval retrieval, int[] positions) {
    int width = retrieval.width();
    int[][] choices = new int[positions.length][retrieval.tables()];
    for (int table = 0; table < retrieval.tables(); table++) {
      int[] dealt = new int[0];
      for (int i = 0; i < positions.length; i++) {
        if (i == 0 || positions[i] / width != positions[i - 1] / width) {
          dealt = retrieval.table(table).buckets(positions[i] / width);
        }
        choices[i][table] = table * width + dealt[positions[i] % width];
      }
    }
    int[] placed = new int[positions.length];
    Map<Integer, Integer> holders = new HashMap<>();
    for (int row = 0; row < positions.length; row++) {
      insert(row, choices, placed, holders);
    }
    return placed;
  }

  /** Searches breadth first for a free bucket, and moves each row on the way there. */
  private static void insert(
      int row, int[][] choices, int[] placed, Map<Integer, Integer> holders) {
    Map<Integer, Integer> wantedBy = new HashMap<>();
    Deque<Integer> moving = new ArrayDeque<>(List.of(row));
    while (!moving.isEmpty()) {
      int mover = moving.remove();
      for (int bucket : choices[mover]) {
        if (wantedBy.putIfAbsent(bucket, mover) != null) {
          continue;
        }
        Integer holder = holders.get(bucket);
        if (holder != null) {
          moving.add(holder);
          continue;
        }
        for (int free = bucket, taker = -1; taker != row; ) {
          taker = requireNonNull(wantedBy.get(free));
          int vacated = placed[taker];
          placed[taker] = free;
          holders.put(free, taker);
          free = vacated;
        }
        return;
      }
    }
    throw Corruption.contradiction();
  }
}
