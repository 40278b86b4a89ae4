package dev.tacit.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SliceBoundsTest {
  @Test
  void aBlockGoesInEvenSlices() {
    assertThat(lengths(new SliceBounds(37, 256, 1), 19)).containsExactly(19, 18);
    assertThat(lengths(new SliceBounds(37, 256, 1), 36)).containsExactly(19, 18);
    assertThat(lengths(new SliceBounds(37, 256, 12), 2)).containsExactly(13, 12, 12);
    assertThat(lengths(new SliceBounds(10, 4, 3), 1)).containsExactly(4, 4, 2);
  }

  @Test
  void oneBlockDividesOnlyIfBothHalvesAreWorthATask() {
    assertThat(new SliceBounds(0, 256, 1).divides()).isFalse();
    assertThat(new SliceBounds(1, 256, 1).divides()).isFalse();
    assertThat(new SliceBounds(37, 256, 19).divides()).isFalse();
    assertThat(new SliceBounds(37, 256, 18).divides()).isTrue();
    assertThat(new SliceBounds(37, 32, 100).divides()).isTrue();
  }

  @Test
  void slicesCoverEveryChunkOnceAndStayInTheirBlocks() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      SliceBounds cuts =
          new SliceBounds(1 + random.nextInt(90), 1 + random.nextInt(50), 1 + random.nextInt(12));
      int wanted = 1 + random.nextInt(40);
      int first = 0;
      for (int length : lengths(cuts, wanted)) {
        int end = first + length;
        boolean whole = first % cuts.chunksPerBlock() == 0 && cuts.endsBlock(end);
        assertThat((end - 1) / cuts.chunksPerBlock()).isEqualTo(first / cuts.chunksPerBlock());
        assertThat(length)
            .isBetween(whole ? 1 : cuts.least(), Math.max(wanted, 2 * cuts.least() - 1));
        first = end;
      }
      assertThat(first).isEqualTo(cuts.chunks());
    }
  }

  private static List<Integer> lengths(SliceBounds cuts, int wanted) {
    List<Integer> lengths = new ArrayList<>();
    for (int first = 0; first < cuts.chunks(); first = cuts.end(first, wanted)) {
      lengths.add(cuts.end(first, wanted) - first);
    }
    return lengths;
  }
}
