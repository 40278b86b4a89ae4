package dev.tacit.circuit;

import com.google.common.collect.Lists;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the noise of a circuit's outputs.
 *
 * <p>A ciphertext decrypts to v = m + t*e, and is right while v stays under half its modulus. Two
 * norms of v are tracked: the root mean square of its coefficients, and its largest value at a root
 * of X^N + 1, which bounds what multiplying by it does to either. Sums use the triangle inequality,
 * so nothing is assumed independent. The usual heuristic remains: that plaintext and rounding
 * coefficients behave as uniform, and sums of N terms as Gaussian.
 */
public final class Noise {
  /** Flooding must be this many times the noise that it hides. */
  private static final double FLOODING = 0x1p40;

  /** A real Gaussian passes 11 deviations, and a complex one 8, with probability under 2^-90. */
  private static final double COEFFICIENT_TAIL = 11;

  private static final double ROOT_TAIL = 8;

  /** The same for the product of two complex Gaussians. */
  private static final double PRODUCT_TAIL = 32;

  /** The client refuses a reply with a coefficient past this share of the modulus. */
  private static final double ACCEPTED = 3.0 / 8;

  private static final double ERROR_DEVIATION = 3.2;

  private final Ring ring;
  private final double t;
  private final double rootN;

  // The planner bounds thousands of circuits, in which most nodes add one of these.
  private final Bound rounding;
  private final @Nullable Bound[] keySwitches;

  private record Bound(double rms, double peak) {
    Bound plus(Bound other) {
      return new Bound(rms + other.rms, peak + other.peak);
    }

    Bound times(double factor) {
      return new Bound(rms * factor, peak * factor);
    }

    Bound times(Bound other) {
      return new Bound(Math.min(rms * other.peak, peak * other.rms), peak * other.peak);
    }
  }

  private Noise(Ring ring, long modulus) {
    this.ring = ring;
    this.t = (double) modulus;
    this.rootN = Math.sqrt(ring.slots());
    // Both polynomials are rounded, and the second meets a secret key that is two thirds non-zero.
    this.rounding = product(t * Math.sqrt((1 + ring.slots() * 2.0 / 3) / 12));
    this.keySwitches = new Bound[ring.primes().size()];
  }

  /**
   * Whether every output can be flooded and still decrypts. The engine floods with between an
   * eighth and a quarter of the modulus, then switches to the first prime.
   */
  public static boolean fits(Ring ring, Circuit circuit, int chunks) {
    Noise noise = new Noise(ring, circuit.modulus());
    double rounding = COEFFICIENT_TAIL * noise.rounding.rms;
    return share(ring, circuit, chunks) * FLOODING <= 1.0 / 8
        && 2 * rounding <= ring.primes().get(0) * (ACCEPTED - 1.0 / 4);
  }

  /** Whether every output decrypts if it is not flooded. */
  public static boolean decrypts(Ring ring, Circuit circuit, int chunks) {
    double rounding = COEFFICIENT_TAIL * new Noise(ring, circuit.modulus()).rounding.rms;
    return share(ring, circuit, chunks) + 2 * rounding / ring.primes().get(0) <= ACCEPTED;
  }

  /** The bound on the noisiest output before flooding, as a share of its modulus. */
  public static double share(Ring ring, Circuit circuit, int chunks) {
    Noise noise = new Noise(ring, circuit.modulus());
    List<Bound> bounds = new ArrayList<>();
    for (Node node : circuit.nodes()) {
      bounds.add(noise.of(node, args(node, bounds), chunks));
    }
    double worst = 0;
    for (Circuit.Port output : circuit.outputs()) {
      double modulus =
          product(ring.primes().subList(0, circuit.nodes().get(output.node()).level() + 1));
      worst =
          Math.max(
              worst,
              COEFFICIENT_TAIL
                  * (bounds.get(output.node()).rms + noise.publicKeyEncryption())
                  / modulus);
    }
    return worst;
  }

  /**
   * The most totals of a scan that may share an output, or less than 1 if they would not decrypt at
   * all. Packing multiplies a coefficient's noise by that number.
   *
   * @param nodes those before the packing, where a value meets its own rotation only to unpack
   */
  public static double foldLimit(Ring ring, long modulus, List<Node> nodes, int chunks) {
    Noise noise = new Noise(ring, modulus);
    List<Bound> bounds = new ArrayList<>();
    double limit = Double.POSITIVE_INFINITY;
    for (Node node : nodes) {
      List<Bound> args = args(node, bounds);
      // Unpacking adds a value's noise at two different roots, and those are independent.
      boolean unpacks =
          (node.op() == Op.ADD || node.op() == Op.SUB)
              && isRotationOf(node.args().get(1), node.args().get(0), nodes);
      Bound bound =
          unpacks
              ? new Bound(
                  Math.hypot(args.get(0).rms, args.get(1).rms),
                  Math.hypot(args.get(0).peak, args.get(1).peak))
              : noise.of(node, args, chunks);
      bounds.add(bound);
      if (node.op().sums()) {
        double room = ACCEPTED - 2 * COEFFICIENT_TAIL * noise.rounding.rms / ring.primes().get(0);
        // On a cluster, each chunk's totals may be relinearized and packed by themselves.
        double switches = (double) chunks * (ring.switchesPerRotation() + 1);
        limit =
            Math.min(
                limit,
                room
                    * product(ring.primes().subList(0, node.level() + 1))
                    / (COEFFICIENT_TAIL
                        * (bound.rms + switches * noise.keySwitch(node.level()).rms)));
      }
    }
    return limit;
  }

  /** In one key switch or several. */
  private static boolean isRotationOf(int turned, int value, List<Node> nodes) {
    Node node = nodes.get(turned);
    return node.op() == Op.ROTATE
        && (node.args().get(0) == value || isRotationOf(node.args().get(0), value, nodes));
  }

  private static List<Bound> args(Node node, List<Bound> bounds) {
    return Lists.transform(node.args(), bounds::get);
  }

  private Bound of(Node node, List<Bound> args, int chunks) {
    double rms = 0;
    double peak = 0;
    for (int i = 0; i < args.size(); i++) {
      Bound arg = args.get(i);
      rms += arg.rms;
      peak += arg.peak;
    }
    Bound sum = new Bound(rms, peak);
    return switch (node.op()) {
      case INPUT, PLANE -> gaussian(t * (ERROR_DEVIATION + 0.5));
      case ADD, SUB, SHIFT, NEGATE, EACH -> sum;
      case ROTATE -> sum.plus(keySwitch(node.level()));
      case WEIGH -> sum.times(t / 2);
      case DOT -> sum.times(gaussian(t / Math.sqrt(12)).peak);
      case PRODUCT -> products(args).plus(keySwitch(node.level()));
      case RESCALE -> sum.times(1.0 / ring.primes().get(node.level() + 1)).plus(rounding);
      case LOWER -> sum.times(t / ring.primes().get(node.level() + 1)).plus(rounding);
      case ACCUMULATE -> products(args).times(chunks).plus(keySwitch(node.level()));
      case TOTAL -> sum.times(chunks);
    };
  }

  private static Bound products(List<Bound> pairs) {
    return IntStream.range(0, pairs.size() / 2)
        .mapToObj(i -> pairs.get(2 * i).times(pairs.get(2 * i + 1)))
        .reduce(new Bound(0, 0), Bound::plus);
  }

  private Bound gaussian(double rms) {
    return new Bound(rms, ROOT_TAIL * rootN * rms);
  }

  private Bound product(double rms) {
    return new Bound(rms, PRODUCT_TAIL * rootN * rms);
  }

  private static double product(List<Long> primes) {
    double product = 1;
    for (long prime : primes) {
      product *= (double) prime;
    }
    return product;
  }

  private Bound keySwitch(int level) {
    Bound known = keySwitches[level];
    if (known == null) {
      known = switchAt(level);
      keySwitches[level] = known;
    }
    return known;
  }

  private Bound switchAt(int level) {
    double squares = 0;
    for (List<Long> digit :
        Lists.partition(ring.primes().subList(0, level + 1), ring.specialPrimes().size())) {
      squares += Math.pow(product(digit) / product(ring.specialPrimes()), 2);
    }
    return product(t * ERROR_DEVIATION * Math.sqrt(ring.slots() * squares / 12)).plus(rounding);
  }

  /** The encryption of zero and the mask that a reply gets. */
  private double publicKeyEncryption() {
    return t * (ERROR_DEVIATION * Math.sqrt(ring.slots() * 4.0 / 3) + 1);
  }
}
