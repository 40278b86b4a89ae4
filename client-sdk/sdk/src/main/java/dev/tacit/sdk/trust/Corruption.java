package dev.tacit.sdk.trust;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.function.Supplier;

/** The errors of a result that no honest service, on a sound network, returns. */
public final class Corruption {
  private Corruption() {}

  public static TacitException of(String fault) {
    return new TacitException(ErrorCode.CORRUPT_REPLY, "The service's reply " + fault + ".");
  }

  /** Parses or decrypts a result. */
  public static <T> T reading(Supplier<T> work) {
    try {
      return work.get();
    } catch (TacitException e) {
      throw e.code() == ErrorCode.BAD_CIPHERTEXT ? of("is corrupt, and does not decrypt") : e;
    }
  }

  /** Refuses a result with another number of ciphertexts than its request asks for. */
  public static void requireCount(int count, int expected) {
    if (count != expected) {
      throw of("does not fit its request");
    }
  }

  public static TacitException contradiction() {
    return of("contradicts itself, or the size of its table");
  }
}
