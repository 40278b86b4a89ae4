package dev.tacit.sdk.vault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenedBlobsTest {
  private static final int SEALED_BYTES = 4096;

  @Test
  void whatIsFetchedAgainFollowsPaddedSizesAndNotCountsOfValues() {
    assertThat(fetches(1)).isEqualTo(fetches(128)).hasSizeBetween(5, 39);
  }

  /** Four dictionaries of one padded size, where three fit. */
  private static List<String> fetches(int values) {
    OpenedBlobs<Dictionary> cache = new OpenedBlobs<>(3 * SEALED_BYTES);
    Dictionary dictionary =
        new Dictionary(IntStream.range(0, values).mapToObj(String::valueOf).toList());
    List<String> fetched = new ArrayList<>();
    new Random(1)
        .ints(40, 0, 4)
        .mapToObj(String::valueOf)
        .forEach(
            id ->
                cache.get(
                    id,
                    () -> {
                      fetched.add(id);
                      return new OpenedBlobs.Opened<>(dictionary, SEALED_BYTES);
                    }));
    return fetched;
  }
}
