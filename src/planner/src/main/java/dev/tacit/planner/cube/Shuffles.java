package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** Secret orders. */
final class Shuffles {
  private final SecureRandom random;

  /** A call to the generator costs far more than its four bytes. */
  private final ByteBuffer drawn = ByteBuffer.allocate(1 << 12).limit(0);

  Shuffles(SecureRandom random) {
    this.random = random;
  }

  /** Every order is as likely. */
  void shuffle(int[] items) {
    shuffle(items, items.length);
  }

  /** Fills only so many of the first places in that way. */
  void shuffle(int[] items, int places) {
    RandomGenerator buffered =
        new RandomGenerator() {
          @Override
          public int nextInt() {
            if (!drawn.hasRemaining()) {
              Deadline.check();
              random.nextBytes(drawn.clear().array());
            }
            return drawn.getInt();
          }

          @Override
          public long nextLong() {
            return (long) nextInt() << Integer.SIZE | Integer.toUnsignedLong(nextInt());
          }
        };
    for (int i = 0; i < Math.min(places, items.length - 1); i++) {
      int other = i + buffered.nextInt(items.length - i);
      int item = items[i];
      items[i] = items[other];
      items[other] = item;
    }
  }
}
