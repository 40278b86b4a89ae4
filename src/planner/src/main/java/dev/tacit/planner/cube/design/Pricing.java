package dev.tacit.planner.cube.design;

import com.google.common.base.Suppliers;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Costs;
import dev.tacit.circuit.Noise;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Strategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a design its plaintext moduli and levels, shows that it is exact, and prices it. */
public final class Pricing {
  /** Encoding that the cache keeps is paid once; this is its weight against the time of one run. */
  public static final double CACHED_ENCODING = 0.25;

  /** Wider moduli need fewer runs, and narrower ones fewer levels. */
  private static final List<Integer> MODULUS_BITS = List.of(20, 22, 24, 26, 28, 30, 32);

  private static final int MAX_MODULI = 64;
  private static final int ENTRY_BYTES = Integer.BYTES + Long.BYTES;
  private static final double CHUNK_BYTES = 600e6;
  private static final Map<Map.Entry<Ring, Integer>, List<Long>> MODULI = new ConcurrentHashMap<>();

  private final List<Cube.Fact> facts;
  private final List<Domain> dimensions;
  private final Design design;
  private final Ring ring;
  private final Costs costs;
  private final Supplier<Integer> depth;
  private final Map<Integer, CircuitBuilder> circuits = new HashMap<>();

  /**
   * A design that is exact.
   *
   * @param cost within the budget just if it may run
   * @param excess the limit that it passes, or null if it may run
   */
  public record Offer(Scheduled scheduled, CircuitCost cost, @Nullable String excess) {}

  public Pricing(List<Cube.Fact> facts, List<Domain> dimensions, Design design) {
    this.facts = facts;
    this.dimensions = dimensions;
    this.design = design;
    this.ring = design.ring();
    this.costs = new Costs(ring);
    this.depth = Suppliers.memoize(() -> builder(facts.size()).depth());
  }

  /** The share of so many bytes of encoded operands that the service can keep. */
  public static double cachedShare(double bytes) {
    return Math.min(1, Limits.CACHE_BYTES / Math.max(1, bytes));
  }

  /** The weight of encoding so many bytes against one run's time, given what the cache keeps. */
  public static double encodingWeight(double bytes) {
    return 1 - (1 - CACHED_ENCODING) * cachedShare(bytes);
  }

  public int depth() {
    return depth.get();
  }

  /**
   * One offer for each width of modulus with which the sums and the noise fit. A width that saves
   * no measure a modulus has nothing over a narrower one.
   */
  public Stream<Offer> offers() {
    return offersAbove(0);
  }

  /** The same among those whose moduli all pass {@code least}. */
  public Stream<Offer> offersAbove(double least) {
    Map<List<OptionalInt>, List<Long>> narrowest = new LinkedHashMap<>();
    for (int bits : MODULUS_BITS) {
      List<Long> moduli =
          MODULI
              .computeIfAbsent(
                  Map.entry(ring, bits),
                  key -> ring.plaintextModuli(bits).limit(MAX_MODULI).toList())
              .stream()
              .filter(modulus -> modulus > least)
              .toList();
      narrowest.putIfAbsent(
          facts.stream().map(fact -> needed(fact.bound(), moduli)).toList(), moduli);
    }
    return narrowest.values().stream().flatMap(moduli -> offer(moduli).stream());
  }

  /** No design for those measures runs fewer times. */
  public static int leastModuli(List<Cube.Fact> facts) {
    double bound = facts.stream().mapToDouble(Cube.Fact::bound).max().orElse(0);
    return (int) Math.max(1, Math.ceil(Math.log(2 * bound + 1) / Math.log(2) / Integer.SIZE));
  }

  /**
   * The overflow check: how many moduli tell every integer up to the bound, of either sign, apart.
   */
  private static OptionalInt needed(double bound, List<Long> moduli) {
    double range = 1;
    for (int count = 1; count <= moduli.size() && Double.isFinite(2 * bound); count++) {
      range *= moduli.get(count - 1);
      if (range > 2 * bound + 1) {
        return OptionalInt.of(count);
      }
    }
    return OptionalInt.empty();
  }

  /** The offer with those moduli, or as many of the first as it needs. */
  public Optional<Offer> offer(List<Long> available) {
    List<Measure> measures = new ArrayList<>();
    for (Cube.Fact fact : facts) {
      OptionalInt needed = needed(fact.bound(), available);
      if (needed.isEmpty() || (fact.role().modular() && needed.getAsInt() > 1)) {
        return Optional.empty();
      }
      measures.add(new Measure(fact.role(), fact.values().scale(), needed.getAsInt()));
    }
    List<Long> moduli =
        available.subList(0, measures.stream().mapToInt(Measure::moduli).max().orElseThrow());
    // The first modulus is the largest and carries every measure, so it has the most noise.
    IntPredicate fits =
        top -> {
          Circuit circuit = circuit(measures.size(), top, moduli.get(0));
          return design.sealed()
              ? Noise.fits(ring, circuit, design.chunksPerBlock())
              : Noise.decrypts(ring, circuit, design.chunksPerBlock());
        };
    if (depth() - 1 > ring.maxLevel() || !fits.test(ring.maxLevel())) {
      return Optional.empty();
    }
    return IntStream.rangeClosed(depth() - 1, ring.maxLevel())
        .filter(fits)
        .boxed()
        .findFirst()
        .map(top -> price(measures, moduli, top));
  }

  private Offer price(List<Measure> measures, List<Long> moduli, int top) {
    List<Program> programs = new ArrayList<>();
    double seconds = 0;
    double plaintexts = 0;
    double entries = 0;
    for (int i = 0; i < moduli.size(); i++) {
      List<Residues> sums =
          Round.measuresAt(measures, i).stream().map(m -> facts.get(m).values()).toList();
      Circuit circuit = circuit(sums.size(), top, moduli.get(i));
      programs.add(new Compiled(design, circuit, sums));
      double used = design.usedOperands(sums.size());
      seconds +=
          costs.seconds(
              circuit,
              design.layout().blocks(),
              design.chunksPerBlock(),
              used / circuit.operands(),
              design.repeatedOperands(sums.size()));
      plaintexts += design.plaintexts(sums.size());
      entries += design.entries(sums.size()) * design.plaintexts(sums.size()) / Math.max(1, used);
    }
    double encoding = plaintexts * costs.encode(top) + entries * Costs.SECONDS_PER_ENTRY;
    double cached = cachedShare(plaintexts * ring.polynomialMemory(top));
    Circuit first = programs.get(0).circuit();
    Round round =
        new Round(
            design.strategy(),
            ring.name(),
            depth(),
            moduli,
            first.keys(),
            dimensions,
            design.tabulations(),
            builder(measures.size()).inputsAt(top),
            design.layout(),
            measures,
            seconds + (1 - cached) * encoding);
    String excess =
        Stream.of(
                excess("seconds of CPU", round.cpuSeconds(), Limits.CPU_SECONDS),
                excess(
                    "MB of working memory", costs.memory(first) / 1e6, Limits.WORKING_MEMORY / 1e6),
                excess(
                    "MB of heap for one chunk",
                    design.entries(measures.size()) * ENTRY_BYTES / 1e6,
                    CHUNK_BYTES / 1e6),
                excess("MB of request", round.requestBytes(ring) / 1e6, Limits.REQUEST_BYTES / 1e6),
                excess("MB of reply", round.replyBytes(ring) / 1e6, Limits.REPLY_BYTES / 1e6),
                excess("MB of keys", round.keyBytes(ring) / 1e6, Limits.KEY_BYTES / 1e6))
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(null);
    return new Offer(
        new Scheduled(round, programs),
        new CircuitCost(
            excess == null ? 0 : 1,
            round.cpuSeconds() + cached * CACHED_ENCODING * encoding,
            round.requestBytes(ring) + round.replyBytes(ring)),
        excess);
  }

  private static Optional<String> excess(String unit, double amount, double limit) {
    return amount <= limit
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT, "about %.0f %s, and the limit is %.0f", amount, unit, limit));
  }

  private CircuitBuilder builder(int measures) {
    return circuits.computeIfAbsent(
        measures,
        count -> {
          CircuitBuilder circuit = new CircuitBuilder(ring);
          circuit.outputs(design.totals(circuit, count), design.layout().fold());
          return circuit;
        });
  }

  private Circuit circuit(int measures, int top, long modulus) {
    Deadline.check();
    return builder(measures).circuit(top, modulus, design.operands(measures));
  }

  /** Compared by identity, as the key of its encoded chunks. */
  private static final class Compiled implements Program {
    private final Design design;
    private final Layout layout;
    private final Circuit circuit;
    private final List<Residues> measures;

    Compiled(Design design, Circuit circuit, List<Residues> measures) {
      this.design = design;
      this.layout = design.layout();
      this.circuit = circuit;
      this.measures = measures;
    }

    @Override
    public Ring ring() {
      return design.ring();
    }

    @Override
    public Circuit circuit() {
      return circuit;
    }

    @Override
    public Layout layout() {
      return layout;
    }

    @Override
    public int chunksPerBlock() {
      return design.chunksPerBlock();
    }

    @Override
    public boolean sparse() {
      return design.strategy() == Strategy.SPARSE;
    }

    @Override
    public boolean sealed() {
      return design.sealed();
    }

    @Override
    public Operands chunk(int block, int index) {
      Operands operands =
          Operands.of(circuit.operands(), design.chunk(block, index, measures, circuit.modulus()));
      return design.hidesGaps() ? operands.withoutGaps() : operands;
    }
  }
}
