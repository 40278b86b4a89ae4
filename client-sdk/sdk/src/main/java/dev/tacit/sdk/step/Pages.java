package dev.tacit.sdk.step;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The exchanges of a step, one page at a time. A step without pages has one. */
public interface Pages {
  /**
   * Whether another is due. It follows from how many rows match, and from no failure but a corrupt
   * reply.
   */
  boolean more();

  /**
   * Makes the requests of the next page, which are those of every other. No secret and no decrypted
   * value may fail this or change a request: such a failure is deferred, or waits for the rows to
   * be asked for.
   */
  Supplier<List<List<@Nullable Object>>> next();

  /** The one page of a step whose exchange gives all its rows. */
  static Pages one(Supplier<Supplier<List<List<@Nullable Object>>>> exchange) {
    return new Pages() {
      @Override
      public boolean more() {
        return false;
      }

      @Override
      public Supplier<List<List<@Nullable Object>>> next() {
        return exchange.get();
      }
    };
  }
}
