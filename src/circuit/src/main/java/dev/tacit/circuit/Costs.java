package dev.tacit.circuit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.List;

/**
 * Estimates CPU seconds and memory, from the passes over one limb that each operation makes. The
 * constants are fitted to the machine of docs/performance.md, and are the same everywhere, so that
 * a query has one plan.
 */
public final class Costs {
  /** What a byte on the wire is worth in seconds: a link of 200 Mbit/s. */
  public static final double SECONDS_PER_BYTE = 40e-9;

  /** Seating one value in a chunk's operands. */
  public static final double SECONDS_PER_ENTRY = 40e-9;

  private static final double SECONDS_PER_EXCHANGE = 0.035;
  private static final double SECONDS_PER_HANDLED_BYTE = 10e-9;

  private final Ring ring;
  private final double transform;
  private final double pass;

  public Costs(Ring ring) {
    this.ring = ring;
    this.transform = 0.25e-9 * ring.slots() * ring.logDegree();
    this.pass = 1.2e-9 * ring.slots();
  }

  /** What client and service spend on a round outside the engine, which no plan can avoid. */
  public static double exchange(long bytes) {
    return SECONDS_PER_EXCHANGE + bytes * SECONDS_PER_HANDLED_BYTE;
  }

  public double keySwitch(int level) {
    int limbs = level + 1 + ring.specialPrimes().size();
    // Several special primes take Lattigo's scalar basis extension instead of the vector kernels.
    int passes = ring.specialPrimes().size() == 1 ? 2 : 16;
    return (ring.switchingDigits(level) + 2) * limbs * (transform + passes * pass);
  }

  public double multiplyAdd(int level) {
    return 2 * (level + 1) * pass;
  }

  public double rescale(int level) {
    return 2 * (level + 1) * (transform + 1.5 * pass);
  }

  /** Reading a stored plane. */
  public double plane(int level) {
    return (level + 1) * 5 * pass;
  }

  public double encode(int level) {
    return (level + 2) * (transform + 2 * pass);
  }

  /** Encrypting an input, and reading it on the service. */
  public double input(int level) {
    return (level + 2) * (transform + 15 * pass);
  }

  /** Sealing an output, and decrypting it. */
  public double output(int level) {
    return (level + 2) * (3 * transform + 25 * pass);
  }

  /**
   * One run of a circuit, with its operands already encoded.
   *
   * @param density the share of operands that are not zero
   * @param repeated the operands from this one on are zero but in a block's first chunk
   */
  public double seconds(
      Circuit circuit, int blocks, int chunksPerBlock, double density, int repeated) {
    List<Phase> phases = phases(circuit, repeated);
    double total = 0;
    for (int i = 0; i < phases.size(); i++) {
      Node node = circuit.nodes().get(i);
      double runs =
          phases.get(i) == Phase.SHARED
              ? 1
              : phases.get(i) == Phase.PER_BLOCK
                      || (phases.get(i) == Phase.FINAL && !node.op().sums())
                  ? blocks
                  : (double) blocks * chunksPerBlock;
      total +=
          runs * seconds(node, density)
              + (node.op() == Op.ACCUMULATE ? blocks * keySwitch(node.level()) : 0);
    }
    return total + blocks * outputs(circuit);
  }

  /** Those of one block. */
  public double outputs(Circuit circuit) {
    return circuit.outputs().stream()
        .mapToDouble(port -> output(circuit.nodes().get(port.node()).level()))
        .sum();
  }

  private double seconds(Node node, double density) {
    int level = node.level();
    return switch (node.op()) {
      case INPUT -> input(level);
      case PLANE -> plane(level);
      case ACCUMULATE -> node.args().size() * multiplyAdd(level);
      case ADD, SUB, SHIFT, TOTAL, NEGATE, EACH -> multiplyAdd(level);
      case ROTATE -> keySwitch(level);
      case WEIGH -> node.args().size() * multiplyAdd(level) / 2;
      case DOT -> node.args().size() * density * multiplyAdd(level);
      case PRODUCT -> node.args().size() * multiplyAdd(level) + keySwitch(level);
      case RESCALE, LOWER -> rescale(level + 1);
    };
  }

  /**
   * The most ciphertext memory that is live at once, with each value freed after its last reader.
   */
  public long memory(Circuit circuit) {
    List<Node> nodes = circuit.nodes();
    List<Phase> phases = phases(circuit, circuit.operands());
    int[] lastReader = new int[nodes.size()];
    for (int i = 0; i < nodes.size(); i++) {
      for (int arg : nodes.get(i).args()) {
        boolean kept =
            lastReader[arg] < 0
                || (phases.get(arg) == Phase.SHARED && phases.get(i) != Phase.SHARED);
        lastReader[arg] = kept ? -1 : i;
      }
    }
    long[] freed = new long[nodes.size()];
    long live = 0;
    long peak = 0;
    long accumulated = 0;
    for (int i = 0; i < nodes.size(); i++) {
      long bytes = 2 * ring.polynomialMemory(nodes.get(i).level());
      if (nodes.get(i).op() == Op.ACCUMULATE) {
        // It has three polynomials, and is there from the first chunk on.
        accumulated += bytes * 3 / 2;
        bytes = 0;
      }
      if (lastReader[i] > 0) {
        freed[lastReader[i]] += bytes;
      }
      live += bytes;
      peak = Math.max(peak, live);
      live -= freed[i];
    }
    return peak + accumulated;
  }

  private enum Phase {
    SHARED,
    PER_BLOCK,
    PER_CHUNK,
    FINAL
  }

  private static List<Phase> phases(Circuit circuit, int repeated) {
    List<Phase> phases = new ArrayList<>();
    for (Node node : circuit.nodes()) {
      Phase own =
          node.op().sums()
              ? Phase.FINAL
              : node.op() == Op.DOT || node.op() == Op.PLANE || node.op() == Op.EACH
                  ? node.op() == Op.DOT && node.operands().get(0) >= repeated
                      ? Phase.PER_BLOCK
                      : Phase.PER_CHUNK
                  : Phase.SHARED;
      for (int arg : node.args()) {
        own = phases.get(arg).compareTo(own) > 0 ? phases.get(arg) : own;
      }
      phases.add(own);
    }
    return phases;
  }
}
