package dev.tacit.planner.cube.sparse;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.Balancing;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Costs;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.cube.sparse.Lookups.Kind;
import dev.tacit.planner.cube.sparse.Lookups.Reading;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A formula's value at every seated cell, as in HADES: look up each predicate, and combine them in
 * a Boolean circuit.
 */
public final class Mask {
  private static final int MAX_PARTS = 32;
  private static final int MAX_BABY_STEPS = 128;

  /**
   * With room to keep fewer rotations of each of many tables, each chunk makes its own and frees
   * them.
   */
  private static final int MIN_KEPT_STEPS = 4;

  private static final int PASSING_STEPS = 16;

  /**
   * A digit's two comparisons share a table, or its masks. A table is paid once, and masks in each
   * chunk.
   */
  private static final int MANY_CHUNKS = 8;

  /** With fewer diagonals than this share of a row, stages would need as many masks. */
  private static final int ROUTED_SHARE = 16;

  private final Ring ring;
  private final Formula formula;
  private final List<Axis> joint;

  private final boolean sharesTables;
  private final boolean keepsTables;
  private final Reading digitReading;
  private final Map<Tabulation, Kind> tables = new LinkedHashMap<>();
  private final Map<Kind, Lookups> lookups = new LinkedHashMap<>();

  private final List<Read> reads;
  private final int leastDepth;

  /** A part of the formula that one lookup answers. */
  private record Read(Tabulation table, Kind kind) {}

  /** The {@code joint} axes, if there are any, are looked up as one. */
  public Mask(Cube cube, Ring ring, Seating seating, Formula formula, List<Axis> joint) {
    this(cube, ring, seating, formula, joint, 1);
  }

  /** Its long tables are looked up in that many stages. */
  Mask(Cube cube, Ring ring, Seating seating, Formula formula, List<Axis> joint, int stages) {
    this.ring = ring;
    this.joint = joint;
    this.digitReading = Reading.DIGIT;
    this.formula = regroup(formula);

    this.sharesTables = seating.layout().blocks() * seating.chunksPerBlock() < MANY_CHUNKS;
    reads = reads(this.formula).distinct().toList();
    reads.forEach(read -> tables.putIfAbsent(read.table, read.kind));
    long pages =
        tables.values().stream()
            .mapToLong(kind -> Powers.cover(kind.entries(), ring.rowLength()))
            .sum();
    long affordable =
        Limits.WORKING_MEMORY / 2 / (pages * 2 * ring.polynomialMemory(ring.maxLevel()));
    this.keepsTables = affordable >= MIN_KEPT_STEPS || tables.size() <= MAX_PARTS;
    int babySteps =
        keepsTables
            ? Integer.highestOneBit((int) Math.max(1, Math.min(MAX_BABY_STEPS, affordable)))
            : PASSING_STEPS;
    for (Kind kind : reads.stream().map(Read::kind).distinct().toList()) {
      Lookups plain =
          seating.remembered(
              List.of(kind, babySteps),
              () -> new DiagonalLookups(cube, ring, seating, kind, babySteps));
      lookups.put(
          kind,
          stages == 1 || !isLong(kind, plain)
              ? plain
              : seating.remembered(
                  List.of(kind, babySteps, stages),
                  () ->
                      RoutedLookups.of(cube, ring, seating, kind, stages, babySteps)
                          .orElse(plain)));
    }
    this.leastDepth = leastDepth(this.formula);
  }

  /** For a cube that stores the masks of those axes encrypted. They serve any formula on them. */
  public Mask(Cube cube, Ring ring, Seating seating, List<Axis> stored, Formula formula) {
    this.ring = ring;
    this.joint = List.of();
    this.digitReading = Reading.WHOLE;
    this.formula = formula;

    this.sharesTables = false;
    this.keepsTables = true;
    reads = reads(formula).distinct().toList();
    reads.forEach(read -> tables.putIfAbsent(read.table, read.kind));
    for (List<Axis> axes :
        Stream.concat(Stream.of(List.<Axis>of()), stored.stream().map(List::of)).toList()) {
      lookups.put(new Kind(axes, Reading.WHOLE), new DiagonalLookups(cube, ring, seating, axes));
    }
    this.leastDepth = leastDepth(formula);
  }

  private int firstOperand(Kind kind) {
    return lookups.keySet().stream()
        .takeWhile(other -> !other.equals(kind))
        .mapToInt(other -> lookups(other).operands())
        .sum();
  }

  boolean possible() {
    return lookups.values().stream().allMatch(Lookups::possible);
  }

  private boolean isLong(Kind kind, Lookups plain) {
    return kind.reading() == Reading.WHOLE
        && plain.usedOperands() * ROUTED_SHARE > ring.rowLength();
  }

  /** Whether more stages might save masks. */
  boolean hasLongTable() {
    return lookups.entrySet().stream().anyMatch(one -> isLong(one.getKey(), one.getValue()));
  }

  private Lookups lookups(Kind kind) {
    return requireNonNull(lookups.get(kind));
  }

  /** Makes one part of those parts of an AND or an OR that read the joint axes alone. */
  private Formula regroup(Formula part) {
    if (part instanceof Formula.Minus minus) {
      return new Formula.Minus(regroup(minus.left()), regroup(minus.right()));
    }
    if (isJoint(part) || !(part instanceof Formula.All || part instanceof Formula.Any)) {
      return part;
    }
    Function<List<Formula>, Formula> join =
        part instanceof Formula.All ? Formula.All::new : Formula.Any::new;
    List<Formula> together = part.children().stream().filter(this::isJoint).toList();
    List<Formula> children =
        new ArrayList<>(together.isEmpty() ? List.of() : List.of(join.apply(together)));
    part.children().stream()
        .filter(child -> !isJoint(child))
        .map(this::regroup)
        .forEach(children::add);
    return join.apply(children);
  }

  private boolean isJoint(Formula part) {
    return part.within(joint) && !part.axes().isEmpty();
  }

  private Stream<Read> reads(Formula part) {
    return read(part)
        .map(Stream::of)
        .orElseGet(() -> part.children().stream().flatMap(this::reads));
  }

  private Optional<Read> read(Formula part) {
    List<Axis> axes = part.axes();
    if (sharesTables && part instanceof Formula.DigitBelow below) {
      return Optional.of(
          new Read(
              new Tabulation(axes, new Formula.DigitEquals(below.axis(), below.bound())),
              new Kind(axes, Reading.LATER_DIGITS)));
    }
    if (isJoint(part)) {
      return Optional.of(new Read(new Tabulation(joint, part), new Kind(joint, Reading.WHOLE)));
    }
    boolean digit = part instanceof Formula.Digit || part instanceof Formula.Known;
    return axes.size() > 1
        ? Optional.empty()
        : Optional.of(
            new Read(
                new Tabulation(axes, part), new Kind(axes, digit ? digitReading : Reading.WHOLE)));
  }

  private int leastDepth(Formula part) {
    Read whole = read(part).orElse(null);
    if (whole != null) {
      return lookups(whole.kind).depth();
    }
    IntStream depths = part.children().stream().mapToInt(this::leastDepth);
    return part instanceof Formula.All || part instanceof Formula.Any
        ? Balancing.depth(depths)
        : depths.max().orElse(0);
  }

  int leastDepth() {
    return leastDepth;
  }

  /** The lookups and the products, at the lowest levels that they could have. */
  double leastSeconds(double chunks) {
    Costs costs = new Costs(ring);
    double used = reads.stream().mapToDouble(read -> lookups(read.kind).usedOperands()).sum();
    double rotations =
        reads.stream().mapToDouble(read -> chunks * lookups(read.kind).giantRotations()).sum()
            + tables.values().stream().mapToDouble(kind -> lookups(kind).babyRotations()).sum();
    int level =
        Math.min(
            ring.maxLevel(),
            leastDepth + 2 - lookups.values().stream().mapToInt(Lookups::depth).max().orElse(1));
    double masks = chunks * usedOperands();
    double encoded = Pricing.encodingWeight(masks * ring.polynomialMemory(level));
    int products = joins(formula).distinct().mapToInt(join -> join.children().size() - 1).sum();
    return chunks * used * costs.multiplyAdd(level)
        + rotations * costs.keySwitch(level)
        + masks * encoded * costs.encode(level)
        + chunks
            * (products * costs.keySwitch(Math.min(level, 2))
                + reads.size() * costs.rescale(level));
  }

  private Stream<Formula> joins(Formula part) {
    return read(part).isPresent()
        ? Stream.empty()
        : Stream.concat(
            Stream.of(part).filter(own -> own instanceof Formula.All || own instanceof Formula.Any),
            part.children().stream().flatMap(this::joins));
  }

  List<Tabulation> tabulations() {
    return List.copyOf(tables.keySet());
  }

  public int operands() {
    return lookups.values().stream().mapToInt(Lookups::operands).sum();
  }

  /** About how many of a chunk's operands are not zero. */
  public double usedOperands() {
    return lookups.values().stream().mapToDouble(Lookups::usedOperands).sum();
  }

  public double entries() {
    return lookups.values().stream().mapToDouble(Lookups::depth).sum() * ring.slots();
  }

  /** Puts the operands of the chunk that has those cells. */
  public void put(int[] cells, Operands.Sink sink) {
    lookups.forEach((kind, lookup) -> lookup.masks(cells, firstOperand(kind), sink));
  }

  /** Adds the mask to a circuit, in which its tabulations and operands start at those numbers. */
  public Wire build(CircuitBuilder circuit, int firstTabulation, int firstOperand) {
    return new Evaluation(circuit, firstTabulation, firstOperand).of(formula);
  }

  /** The formula as wires of one circuit. */
  private final class Evaluation {
    private final CircuitBuilder circuit;
    private final int firstOperand;
    private final Map<Tabulation, List<Supplier<Wire>>> pages = new HashMap<>();
    private final Map<Formula, Wire> built = new HashMap<>();

    Evaluation(CircuitBuilder circuit, int firstTabulation, int firstOperand) {
      this.circuit = circuit;
      this.firstOperand = firstOperand;
      List<Tabulation> all = tabulations();
      // Longest first, so that each ciphertext packs as many as its first window allows.
      List<Input.Window> windows =
          IntStream.range(0, all.size())
              .boxed()
              .flatMap(
                  i ->
                      Lookups.windows(
                          firstTabulation + i, requireNonNull(tables.get(all.get(i))), ring)
                          .stream())
              .sorted(Comparator.comparingInt(Input.Window::period).reversed())
              .toList();
      for (int first = 0; first < windows.size(); ) {
        int parts = Math.min(MAX_PARTS, ring.rowLength() / windows.get(first).period());
        for (Supplier<Wire> wire :
            circuit.lazyInputs(
                windows.subList(first, Math.min(windows.size(), first + parts)),
                parts,
                0,
                keepsTables ? UnaryOperator.identity() : circuit::each)) {
          pages
              .computeIfAbsent(
                  all.get(windows.get(first++).tabulation() - firstTabulation),
                  table -> new ArrayList<>())
              .add(wire);
        }
      }
    }

    Wire of(Formula part) {
      Wire wire = built.get(part);
      if (wire == null) {
        wire =
            read(part)
                .map(
                    read ->
                        lookups(read.kind)
                            .read(
                                circuit,
                                requireNonNull(pages.get(read.table)).stream()
                                    .map(Supplier::get)
                                    .toList(),
                                firstOperand + firstOperand(read.kind)))
                .orElseGet(() -> combine(part));
        built.put(part, wire);
      }
      return wire;
    }

    private Wire combine(Formula part) {
      if (part instanceof Formula.Minus minus) {
        return circuit.subtract(of(minus.left()), of(minus.right()));
      } else if (part instanceof Formula.Sum) {
        return part.children().stream().map(this::of).reduce(circuit::add).orElseThrow();
      }
      BinaryOperator<Wire> and = (a, b) -> circuit.product(List.of(a, b));
      BinaryOperator<Wire> join =
          part instanceof Formula.All
              ? and
              : (a, b) -> circuit.subtract(circuit.add(a, b), and.apply(a, b));
      List<Wire> parts = part.children().stream().map(this::of).toList();
      return Balancing.shallowestFirst(parts, Wire.BY_DEPTH, join);
    }
  }
}
