package dev.tacit.circuit;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Comparisons as polynomials modulo a prime t.
 *
 * <p>Order is the univariate interpolation of Iliashenko and Zucca, centred between -1 and 0. That
 * makes it odd but for a constant, which drops their term of degree t - 1 and saves a level. Over a
 * shorter range, the same interpolation has a lower degree.
 */
public final class Polynomials<W> {
  private static final Map<List<Integer>, List<Integer>> ORDERS = new ConcurrentHashMap<>();

  private final Arithmetic<W> arithmetic;
  private final int t;
  private final W one;
  private final Map<W, Map<Integer, W>> powers = new HashMap<>();

  public Polynomials(Arithmetic<W> arithmetic, int t, W one) {
    this.arithmetic = arithmetic;
    this.t = t;
    this.one = one;
  }

  /** What to add to x before {@link #notNegative}, to learn whether x is at least the threshold. */
  public static int shift(long threshold, int t) {
    return Math.floorMod((t + 1) / 2 - threshold, t);
  }

  /** 1 unless z is zero, by Fermat's little theorem. */
  public W nonZero(W z) {
    return power(z, t - 1);
  }

  /**
   * 1 where z is at least 0, and 0 where it is less, at depth log2(2 * range).
   *
   * @param shifted z + 1/2, for a z from -range up to but without range
   * @param range a power of two, under t / 2
   */
  public W notNegative(W shifted, int range) {
    int babies = 1 << (Integer.numberOfTrailingZeros(range) / 2);
    return odd(
        shifted,
        ORDERS.computeIfAbsent(List.of(t, range), key -> order(range)),
        true,
        true,
        babies);
  }

  /**
   * For each v from 1 up to {@code values}, 1 where x is at least v. No x may reach {@code values}.
   */
  public List<W> steps(W x, int values) {
    List<W> basis = IntStream.range(1, values).mapToObj(n -> power(x, n)).toList();
    long[] all = new long[values + 1];
    all[0] = 1;
    for (int root = 0; root < values; root++) {
      timesRoot(all, root + 1, root);
    }
    List<W> steps = new ArrayList<>();
    long[] sum = new long[values];
    for (int v = values - 1; v > 0; v--) {
      // Lagrange's polynomial for v: the others' roots, over its value at v.
      long[] others = new long[values];
      long atV = 0;
      for (int i = values - 1; i >= 0; i--) {
        others[i] = (all[i + 1] + (i == values - 1 ? 0 : others[i + 1] * v)) % t;
        atV = (atV * v + others[i]) % t;
      }
      long scale = inverse(atV);
      Arrays.setAll(sum, i -> (sum[i] + others[i] * scale) % t);
      steps.add(
          0, arithmetic.weigh(basis, Arrays.stream(sum).skip(1).mapToObj(c -> (int) c).toList()));
    }
    return steps;
  }

  /**
   * Baby-step giant-step, on the coefficients of w, w^3 and so on. The leading part is split down
   * to one term, so that its weights cost no level of their own.
   *
   * @param lowest whether it has the constant 1/2
   */
  private W odd(W w, List<Integer> coefficients, boolean leading, boolean lowest, int babies) {
    int count = coefficients.size();
    if (count > (leading ? 1 : babies)) {
      W upper = odd(w, coefficients.subList(count / 2, count), leading, false, babies);
      W product = arithmetic.times(upper, power(w, count));
      return arithmetic.add(
          product, odd(w, coefficients.subList(0, count / 2), false, lowest, babies));
    }
    List<W> terms =
        new ArrayList<>(IntStream.range(0, count).mapToObj(i -> power(w, 2 * i + 1)).toList());
    List<Integer> weights = new ArrayList<>(coefficients);
    if (lowest) {
      terms.add(one);
      weights.add(shift(0, t));
    }
    return arithmetic.weigh(terms, weights);
  }

  private W power(W x, int exponent) {
    Map<Integer, W> known = powers.computeIfAbsent(x, base -> new HashMap<>(Map.of(1, base)));
    W power = known.get(exponent);
    if (power == null) {
      int high = Integer.highestOneBit(exponent - 1);
      power = arithmetic.times(power(x, high), power(x, exponent - high));
      known.put(exponent, power);
    }
    return power;
  }

  /**
   * The odd coefficients of the polynomial that is 1/2 at 1/2, 3/2 and so on. By Bessel's formula
   * it is the sum over k of (-1)^k / ((2k + 1) k!^2) times w (w^2 - 1/4) ... (w^2 - (k - 1/2)^2).
   */
  private List<Integer> order(int range) {
    long[] factorials = new long[range];
    Arrays.setAll(factorials, k -> k == 0 ? 1 : factorials[k - 1] * k % t);
    long[] sum = new long[range];
    for (int k = range - 1; k >= 0; k--) {
      long node = shift(-k, t);
      timesRoot(sum, range - 1 - k, node * node % t);
      long term = inverse((2L * k + 1) * factorials[k] % t * factorials[k] % t);
      sum[0] = (sum[0] + (k % 2 == 0 ? term : t - term)) % t;
    }
    return Arrays.stream(sum).mapToObj(c -> (int) c).toList();
  }

  /** Multiplies a polynomial by X - root in place, which gives it that degree. */
  private void timesRoot(long[] polynomial, int degree, long root) {
    for (int i = degree; i >= 0; i--) {
      polynomial[i] = (polynomial[i] * (t - root) + (i == 0 ? 0 : polynomial[i - 1])) % t;
    }
  }

  private long inverse(long value) {
    return BigInteger.valueOf(value).modInverse(BigInteger.valueOf(t)).longValue();
  }
}
