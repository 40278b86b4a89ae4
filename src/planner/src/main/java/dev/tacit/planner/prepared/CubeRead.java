package dev.tacit.planner.prepared;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.Expr;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rounds of one step on a cube. It holds no secret, and nothing of the cube's outline. */
public final class CubeRead {
  /** To decode a group or a cell, and to apply the step to it. */
  static final double SECONDS_PER_RESULT = 1.5e-6;

  /** A sliced cube takes a round for each slice that may match. */
  private static final int MAX_ROUNDS = 16;

  /** Planes are uploaded and held a band at a time. */
  private static final long BAND_BYTES = 16_000_000;

  public final StoredCube cube;
  public final CubeTemplate step;
  public final StepOnCells onCells;
  public final ScanRequest request;
  final Division division;
  final CubeCircuit circuit;

  /** The limbs or the words of a record that a reply holds, in its order. */
  final List<Integer> words;

  private CubeRead(
      StoredCube cube,
      CubeTemplate step,
      StepOnCells onCells,
      Division division,
      CubeCircuit circuit,
      List<Integer> words,
      ScanRequest request) {
    this.cube = cube;
    this.step = step;
    this.onCells = onCells;
    this.division = division;
    this.circuit = circuit;
    this.words = words;
    this.request = request;
  }

  /** A cube that has no bands yet gets those that this step needs. */
  static Optional<CubeRead> plan(StoredCube cube, CubeTemplate step, StepOnCells onCells) {
    CubeDefinition definition = cube.definition();
    CubeLayout layout = definition.layout();
    Division division = Division.of(onCells, definition.sizes(), layout).orElse(null);
    double rounds = rounds(onCells, layout);
    if (division == null
        || rounds == 0
        || rounds > MAX_ROUNDS
        || definition.limbs(cube.ring()).bits() < 2) {
      return Optional.empty();
    }
    List<Integer> words = words(definition, cube.ring(), onCells);
    return layout
        .design(
            GroupedCells.none(cube.template(), definition.sizes()), division.served(), cube.ring())
        .flatMap(design -> CubeCircuit.of(layout, design, words))
        .flatMap(
            circuit -> {
              StoredCube banded =
                  !cube.bands().isEmpty()
                      ? cube
                      : new StoredCube(
                          cube.name(),
                          definition,
                          cube.template(),
                          cube.ring(),
                          circuit.bands(BAND_BYTES));
              return circuit
                  .request(step.sql, cube.name(), banded.bands())
                  .filter(
                      request ->
                          ScanLimits.excess(
                                  cube.ring(),
                                  request,
                                  circuit.chunks(),
                                  (int) rounds,
                                  Limits.CPU_SECONDS)
                              .isEmpty())
                  .map(
                      request ->
                          new CubeRead(banded, step, onCells, division, circuit, words, request));
            });
  }

  private static List<Integer> words(CubeDefinition definition, Ring ring, StepOnCells onCells) {
    Limbs limbs = definition.limbs(ring);
    IntStream words;
    if (definition.layout() instanceof SlicedLayout) {
      words = IntStream.range(0, new CellRecords(definition.sizes()).words(limbs.bits()));
    } else if (definition.layout() instanceof GatedLayout gated) {
      words = IntStream.rangeClosed(0, gated.request().shown().size());
    } else {
      words = onCells.measures().stream().distinct().sorted().flatMapToInt(limbs::of);
    }
    return words.boxed().toList();
  }

  static double rounds(StepOnCells onCells, CubeLayout layout) {
    return layout instanceof SlicedLayout sliced
        ? onCells.equalities(sliced.selected()).stream()
            .mapToDouble(
                branch ->
                    branch.stream().mapToDouble(Expr.Match::length).reduce(1, (a, b) -> a * b))
            .sum()
        : 1;
  }

  public int rounds() {
    return (int) rounds(onCells, cube.definition().layout());
  }

  public boolean gated() {
    return cube.definition().gate() != null;
  }

  public int depth() {
    return circuit.depth();
  }

  public int chunks() {
    return circuit.chunks();
  }

  /** The groups or cells of all its replies. */
  public long results() {
    return (long) rounds() * circuit.design().layout().groups();
  }

  /** What the client applies to those. */
  public List<Expr> residual() {
    return division.residual();
  }

  /** The price of one round, for both sides. */
  public double price() {
    return circuit.seconds() + SECONDS_PER_RESULT * circuit.design().layout().groups();
  }

  /** Of one round, without the JSON of its circuit. */
  public long requestBytes() {
    return request.inputBytes(cube.ring());
  }

  public long replyBytes() {
    return request.replyBytes(cube.ring(), chunks());
  }

  public long bytes() {
    return rounds() * (requestBytes() + replyBytes());
  }

  /** The time of all its rounds, with that of their bytes on the wire. */
  public double cost() {
    return rounds() * price() + bytes() * Costs.SECONDS_PER_BYTE;
  }

  /** The size of the cube's planes. */
  public long storedBytes() {
    return chunks() * cube.bands().stream().mapToLong(band -> band.bytes(cube.ring())).sum();
  }
}
