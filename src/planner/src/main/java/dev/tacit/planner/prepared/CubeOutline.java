package dev.tacit.planner.prepared;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the positions in a cube stand for. It is sealed, and a client fetches it once.
 *
 * @param domains of each column
 * @param groups each combination of the listed columns, as a number whose digits are their
 *     positions
 * @param lanes the slots of each group of a sparse cube; otherwise empty
 */
public record CubeOutline(
    List<Domain.Ordered> domains, List<BigInteger> groups, List<Integer> lanes) {
  /** The value at a position of a column; null at NULL's, and at those of the padding. */
  public @Nullable Object value(int column, BigInteger position) {
    Domain.Ordered domain = domains.get(column);
    if (position.compareTo(domain.size()) >= 0) {
      return null;
    }
    Object value = domain.value(position);
    return domain.type().equals(DataType.NUMERIC) ? Values.shortest((BigDecimal) value) : value;
  }

  @Override
  public String toString() {
    return "CubeOutline[redacted]";
  }
}
