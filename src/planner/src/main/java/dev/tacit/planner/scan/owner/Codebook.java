package dev.tacit.planner.scan.owner;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** What the codes of an encrypted column mean. Only the owner has it. */
public interface Codebook {
  /** The codes that rows may have run from here up to {@link #end}. */
  BigInteger first();

  BigInteger end();

  Object value(BigInteger code);

  /** Null if no row can have the value. */
  @Nullable BigInteger code(Object value);

  /**
   * A value that is not text has the ordinal (offset + code) times step. A calendar has no step,
   * and its offset makes its years count from 0.
   */
  BigInteger offset();

  BigDecimal step();
}
