package dev.tacit.gateway.pg;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * PostgreSQL's binary numeric: digits in base 10,000, the power of the first, a sign and a scale.
 */
final class Numerics {
  private static final int DIGITS = 4;
  private static final BigInteger BASE = BigInteger.TEN.pow(DIGITS);
  private static final int NEGATIVE = 0x4000;
  private static final int MOST_GROUPS = 2500;

  private Numerics() {}

  static byte[] write(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    int fractionGroups = (scale + DIGITS - 1) / DIGITS;
    Deque<Short> groups = new ArrayDeque<>();
    for (BigInteger rest = value.abs().movePointRight(fractionGroups * DIGITS).toBigIntegerExact();
        rest.signum() > 0;
        rest = rest.divide(BASE)) {
      groups.addFirst(rest.mod(BASE).shortValueExact());
    }
    ByteBuffer bytes = ByteBuffer.allocate(Short.BYTES * (4 + groups.size()));
    bytes.putShort((short) groups.size());
    bytes.putShort((short) (groups.isEmpty() ? 0 : groups.size() - fractionGroups - 1));
    bytes.putShort((short) (value.signum() < 0 ? NEGATIVE : 0));
    bytes.putShort((short) scale);
    groups.forEach(bytes::putShort);
    return bytes.array();
  }

  static BigDecimal read(ByteBuffer bytes) {
    int count = bytes.getShort();
    int weight = bytes.getShort();
    int sign = bytes.getShort();
    int scale = bytes.getShort();
    // The other signs are NaN and the infinities.
    if ((sign != 0 && sign != NEGATIVE)
        || bytes.remaining() != count * Short.BYTES
        || Math.max(count, Math.abs(weight)) > MOST_GROUPS
        || scale < 0) {
      throw new IllegalArgumentException();
    }
    BigInteger digits = BigInteger.ZERO;
    for (int i = 0; i < count; i++) {
      digits = digits.multiply(BASE).add(BigInteger.valueOf(bytes.getShort()));
    }
    BigDecimal value =
        new BigDecimal(digits, (count - 1 - weight) * DIGITS)
            .setScale(scale, RoundingMode.UNNECESSARY);
    return sign == NEGATIVE ? value.negate() : value;
  }
}
