package dev.tacit.sdk.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import dev.tacit.sdk.vault.Scratch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntrySorterTest {
  /** All in memory, in several batches of several blocks, and with no room to speak of. */
  @ParameterizedTest
  @ValueSource(ints = {20_000, 6000, 3})
  void entriesComeOutByKeyAndThenInTheirOwnOrder(int inMemory) {
    Random random = new Random(1);
    List<Integer> entries =
        IntStream.range(0, 20_000)
            .mapToObj(place -> random.nextInt(1 << 16) << 16 | place)
            .toList();
    List<Integer> sorted = new ArrayList<>();
    try (Scratch scratch = new Scratch(1000)) {
      EntrySorter sorter = new EntrySorter(2, Integer.BYTES, inMemory, scratch);
      entries.forEach(entry -> sorter.add(Ints.toByteArray(entry)));
      sorter.sort();
      sorter.merge((bytes, at) -> sorted.add(ByteBuffer.wrap(bytes).getInt(at)));
    }
    assertThat(sorted).isEqualTo(entries.stream().sorted(Integer::compareUnsigned).toList());
  }
}
