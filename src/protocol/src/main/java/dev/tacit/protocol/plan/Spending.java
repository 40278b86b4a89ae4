package dev.tacit.protocol.plan;

import com.google.common.base.Preconditions;
import java.math.BigDecimal;
import java.util.stream.Stream;

/**
 * What a noisy round has cost of a tenant's budget for a table. It is the last item of the reply.
 */
public record Spending(String table, BigDecimal epsilon, BigDecimal left) {
  public Spending {

    Preconditions.checkArgument(
        Stream.of(epsilon, left).allMatch(amount -> Math.abs(amount.scale()) <= Long.SIZE));
  }
}
