package dev.tacit.planner.lookup;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.RowBuckets;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fetch of a {@link Retrieval}: private information retrieval in every bucket at once.
 *
 * <p>A slot holds one word of one bucket, and a plaintext holds one stripe. The client marks the
 * low and the high digit of each bucket's stripe. A chunk has the stripes of one high digit: it
 * adds them up under the low marks, and multiplies that by its own high mark.
 */
public final class RowSelection implements Design {
  private final RowBuckets stock;
  private final Ring ring;
  private final int buckets;
  private final int period;
  private final int pages;
  private final int low;
  private final int high;
  private final int maxParts;
  private final boolean sealed;

  RowSelection(RowBuckets stock, Ring ring, int low, int maxParts, boolean sealed) {
    this.sealed = sealed;
    this.stock = stock;
    this.ring = ring;
    this.buckets = stock.retrieval().fetchBuckets();
    this.period = Math.min(buckets, ring.slots());
    this.pages = buckets / period;
    this.low = low;
    this.high = Powers.cover(stock.stripes(), low);
    this.maxParts = maxParts;
  }

  public static Stream<RowSelection> designs(RowBuckets stock, Ring ring) {
    return IntStream.iterate(
            stock.stripes(), low -> low > 0, low -> low == 1 ? 0 : Powers.cover(low, 2))
        .filter(
            low ->
                8L * low * low >= stock.stripes()
                    && (long) low * stock.retrieval().fetchBuckets() <= Limits.TABULATION_POINTS)
        .boxed()
        .flatMap(
            low ->
                Stream.of(32, 4, 1).map(parts -> new RowSelection(stock, ring, low, parts, true)));
  }

  /** A code is a digit times the number of buckets, plus the bucket. */
  public List<Domain> dimensions() {
    return Stream.of(low, high)
        .<Domain>map(digits -> Domain.Range.ofCodes((long) digits * buckets))
        .toList();
  }

  @Override
  public Strategy strategy() {
    return Strategy.DENSE;
  }

  @Override
  public boolean sealed() {
    return sealed;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public Layout layout() {
    int results = Math.multiplyExact(stock.retrieval().words(), buckets);
    return new Layout(results, Powers.cover(results, ring.slots()), ring.slots(), 1, List.of(), 1);
  }

  @Override
  public int chunksPerBlock() {
    return high;
  }

  @Override
  public List<Tabulation> tabulations() {
    return List.of(marks(0, low, Atom.CHOSEN), marks(1, high, Atom.CHOSEN_HIGH));
  }

  private Tabulation marks(int dimension, int digits, int parameter) {
    Axis axis = new Axis(dimension, BigInteger.ONE, digits * buckets, false);
    return new Tabulation(
        List.of(axis),
        new Formula.Holds(axis, new Atom(dimension, Comparison.IN, parameter, buckets)));
  }

  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    Wire picked = weigh(circuit, 0, low * pages, 0);
    return List.of(
        circuit.total(
            high == 1
                ? picked
                : circuit.product(List.of(picked, weigh(circuit, 1, high * pages, low * pages)))));
  }

  private Wire weigh(CircuitBuilder circuit, int tabulation, int windows, int firstOperand) {
    return circuit.dot(
        circuit.inputs(
            IntStream.range(0, windows)
                .mapToObj(i -> new Input.Window(tabulation, i * period, period, 1))
                .toList(),
            Math.max(1, Math.min(maxParts, ring.rowLength() / period)),
            0),
        IntStream.range(firstOperand, firstOperand + windows).boxed().toList());
  }

  @Override
  public int operands(int measures) {
    return (low + (high == 1 ? 0 : high)) * pages;
  }

  @Override
  public double usedOperands(int measures) {
    return low + (high == 1 ? 0 : 1);
  }

  @Override
  public double entries(int measures) {
    return usedOperands(measures) * ring.slots();
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    int first = block * ring.slots();
    int page = block % pages;

    int slots = Math.min(ring.slots(), layout().groups() - first);
    int[][] stripes =
        IntStream.range(index * low, Math.min(stock.stripes(), (index + 1) * low))
            .parallel()
            .mapToObj(stripe -> words(stripe, first, slots))
            .toArray(int[][]::new);
    return sink -> {
      for (int digit = 0; digit < stripes.length; digit++) {
        for (int slot = 0; slot < slots; slot++) {
          sink.put(digit * pages + page, slot, stripes[digit][slot]);
        }
      }
      for (int slot = 0; high > 1 && slot < slots; slot++) {
        sink.put((low + index) * pages + page, slot, 1);
      }
    };
  }

  /** What a stripe gives the results from {@code first} on. */
  private int[] words(int stripe, int first, int count) {
    int[] positions = stock.positions(stripe);
    int shift = Integer.numberOfTrailingZeros(buckets);
    int[] words = new int[count];
    for (int slot = 0; slot < count; slot++) {
      words[slot] = stock.word(positions[(first + slot) & (buckets - 1)], (first + slot) >> shift);
    }
    return words;
  }
}
