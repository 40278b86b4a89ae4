package dev.tacit.planner.restricted;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * Draws integers x with a probability in proportion to exp(-|x| / scale), as the difference of two
 * geometric variables. The sampler is that of Apache Commons RNG, on the JDK's AES-256-CTR under a
 * seed. It is for one thread.
 */
public final class DiscreteLaplace {
  public static final int SEED_BYTES = 32;

  /** A draw passes so many times its scale with a probability under 2^-90. */
  private static final int TAIL = 64;

  private static final int BUFFER_BYTES = 4096;

  private final Cipher stream;
  private final ContinuousSampler exponential;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  /** One seed and one number of a stream always give the same draws. */
  public DiscreteLaplace(byte[] seed, long number) {
    try {
      stream = Cipher.getInstance("AES/CTR/NoPadding");
      stream.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(seed, "AES"),
          new IvParameterSpec(ByteBuffer.allocate(2 * Long.BYTES).putLong(number).array()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    exponential = ZigguratSampler.Exponential.of(this::nextLong);
  }

  /** No draw is larger. */
  static double limit(double scale) {
    return Math.ceil(TAIL * scale);
  }

  public long draw(double scale) {
    long up = geometric(scale);
    return up - geometric(scale);
  }

  private long geometric(double scale) {
    return (long) (Math.min(TAIL, exponential.sample()) * scale);
  }

  private long nextLong() {
    if (!buffer.hasRemaining()) {
      buffer = ByteBuffer.wrap(stream.update(new byte[BUFFER_BYTES]));
    }
    return buffer.getLong();
  }
}
