package dev.tacit.planner.prepared;

import com.google.common.collect.Lists;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step on a cube once the outline is at hand: what its inputs are made from, and what its replies
 * mean.
 */
public final class CubeExchange {
  private final CubeRead read;
  private final CubeOutline outline;
  private final CubeSizes sizes;
  private final CubeLayout layout;
  private final Ring ring;

  /** By column and position. Parsing a value takes longer than all else that is done with it. */
  private final List<Map<BigInteger, Optional<Object>>> values;

  /** The sum of each word's slots in each group. */
  public interface Sums {
    long of(int word, int group);
  }

  /**
   * Takes groups or cells: the values of the columns that came back, and the totals of the step's
   * {@link StepOnCells#measures}.
   */
  public interface Sink {
    void take(List<@Nullable Object> columns, List<BigDecimal> totals);
  }

  public CubeExchange(CubeRead read, CubeOutline outline) {
    this.read = read;
    this.outline = outline;
    this.sizes = read.cube.definition().sizes();
    this.layout = read.cube.definition().layout();
    this.ring = read.cube.ring();
    this.values =
        Stream.<Map<BigInteger, Optional<Object>>>generate(HashMap::new)
            .limit(sizes.extents().size())
            .toList();
  }

  /** As a service would plan it on public tables. Its one key is a group's number. */
  public Plan plan() {
    Design design = read.circuit.design();
    Layout slots = design.layout();
    Circuit circuit = read.circuit.circuit();
    Round round =
        new Round(
            design.strategy(),
            ring.name(),
            read.depth(),
            List.of(circuit.modulus()),
            circuit.keys(),
            layout instanceof SlicedLayout sliced
                ? List.of(Domain.Range.ofCodes(sliced.slices(sizes)))
                : List.copyOf(outline.domains()),
            design.tabulations(),
            read.circuit.inputs(),
            new Layout(
                slots.groups(), slots.blocks(), slots.columns(), slots.run(), outline.lanes(), 1),
            measures(),
            read.price());
    return new Plan(
        Plan.VERSION,
        read.cube.name(),
        slots.groups(),
        List.of(Domain.Range.ofCodes(slots.groups())),
        0,
        null,
        null,
        layout instanceof GatedLayout gated ? new Gate(gated.ranges(), false) : null,
        null,
        List.of(round),
        null);
  }

  private List<Measure> measures() {
    if (!(layout instanceof GatedLayout gated)) {
      return Collections.nCopies(read.words.size(), new Measure(Measure.Role.WORD, 0, 1));
    }
    return Stream.concat(
            Stream.of(new Measure(Measure.Role.VERDICT, 0, 1)),
            gated.request().shown().stream()
                .map(
                    part ->
                        new Measure(
                            Measure.Role.AGGREGATE,
                            sizes.scales().get(read.onCells.measures().get(1 + part)),
                            1)))
        .toList();
  }

  /** The leaves of its formulas that no comparison of codes gives, each with its test. */
  public Map<Formula.Leaf, Expr> tests() {
    Map<Formula.Leaf, Expr> tests = new LinkedHashMap<>();
    read.division
        .tests()
        .forEach(
            (atom, test) ->
                tests.put(
                    new Formula.Holds(
                        new Axis(
                            atom.dimension(),
                            BigInteger.ONE,
                            sizes.position(atom.dimension(), null).intValueExact(),
                            true),
                        atom),
                    test));
    return tests;
  }

  /** A test's value at each position of its axis. */
  public int[] tabulate(Axis axis, Expr test, Evaluator evaluator) {
    Domain domain = outline.domains().get(axis.dimension());
    List<@Nullable Object> row = Arrays.asList(new Object[sizes.extents().size()]);
    int[] table = new int[axis.extent()];
    for (int position = 0; position < table.length; position++) {
      if (position < domain.size().intValue() || (position == axis.radix() && domain.nullable())) {
        row.set(axis.dimension(), value(axis.dimension(), BigInteger.valueOf(position)));
        table[position] = evaluator.holds(test, row) ? 1 : 0;
      }
    }
    return table;
  }

  /** The slices that may hold a match, each once; at most one for each round. */
  public List<BigInteger> slices(IntFunction<Secret> secrets) {
    if (!(layout instanceof SlicedLayout sliced)) {
      return List.of();
    }
    Set<BigInteger> slices = new LinkedHashSet<>();
    for (List<Expr.Match> branch : read.onCells.equalities(sliced.selected())) {
      List<BigInteger> points = List.of(BigInteger.ZERO);
      for (int i = 0; i < branch.size(); i++) {
        int column = sliced.selected().get(i);
        List<BigInteger> codes =
            secrets.apply(branch.get(i).secret()).values().stream()
                .map(outline.domains().get(column)::code)
                .filter(Objects::nonNull)
                .toList();
        points =
            points.stream()
                .flatMap(
                    higher -> codes.stream().map(higher.multiply(sizes.extents().get(column))::add))
                .toList();
      }
      slices.addAll(points);
    }
    return List.copyOf(slices);
  }

  /**
   * Makes a decrypted reply's slots add up to its results. Returns false if no sound reply has such
   * slots.
   */
  public boolean settle(long[] slots) {
    long modulus = TableRings.modulus(ring);
    if (layout instanceof GatedLayout gated) {
      // Every slot of a group in the first row has its result.
      boolean alike =
          IntStream.range(0, ring.rowLength())
              .allMatch(slot -> slots[slot] == slots[slot % gated.columns()]);
      Arrays.fill(slots, gated.columns(), slots.length, 0);
      return alike;
    }
    long greatest = Limbs.greatestSlot(ring);
    boolean sound = true;
    for (int slot = 0; slot < slots.length; slot++) {
      slots[slot] -= slots[slot] > modulus / 2 ? modulus : 0;
      sound &= Math.abs(slots[slot]) <= greatest;
    }
    return sound;
  }

  /** Gives those results of a round that have a row. */
  public void decode(Sums sums, Sink sink) {
    Limbs limbs = read.cube.definition().limbs(ring);
    if (layout instanceof SlicedLayout sliced) {
      CellRecords records = new CellRecords(sizes);
      for (int seat = 0; seat < sliced.seats(); seat++) {
        int own = seat;
        IntToLongFunction words = word -> sums.of(word, own);
        if (records.measure(0, words, limbs.bits()).signum() != 0) {
          List<@Nullable Object> row = new ArrayList<>();
          for (int column = 0; column < values.size(); column++) {
            row.add(value(column, records.position(column, words, limbs.bits())));
          }
          sink.take(
              row,
              Lists.transform(
                  read.onCells.measures(),
                  measure -> records.measure(measure, words, limbs.bits())));
        }
      }
      return;
    }
    int[] firstWord =
        IntStream.range(0, sizes.widths().size())
            .map(measure -> read.words.indexOf(limbs.of(measure).min().orElseThrow()))
            .toArray();
    for (int group = 0; group < outline.groups().size() * sizes.points(layout.spread()); group++) {
      int own = group;
      IntFunction<BigDecimal> total =
          measure -> limbs.total(measure, limb -> sums.of(firstWord[measure] + limb, own));
      if (total.apply(0).signum() != 0) {
        sink.take(columns(group), Lists.transform(read.onCells.measures(), total::apply));
      }
    }
  }

  /** The values of the columns that a group's number tells. */
  public List<@Nullable Object> columns(int group) {
    List<@Nullable Object> row = Arrays.asList(new Object[values.size()]);
    int points = (int) sizes.points(layout.spread());
    fill(row, layout.spread(), BigInteger.valueOf(group % points));
    if (!sizes.listed().isEmpty()) {
      fill(row, sizes.listed(), outline.groups().get(group / points));
    }
    return row;
  }

  private void fill(List<@Nullable Object> row, List<Integer> columns, BigInteger point) {
    BigInteger rest = point;
    for (int column : Lists.reverse(columns)) {
      BigInteger[] split = rest.divideAndRemainder(sizes.extents().get(column));
      row.set(column, value(column, split[1]));
      rest = split[0];
    }
  }

  private @Nullable Object value(int column, BigInteger position) {
    return values
        .get(column)
        .computeIfAbsent(position, absent -> Optional.ofNullable(outline.value(column, position)))
        .orElse(null);
  }
}
