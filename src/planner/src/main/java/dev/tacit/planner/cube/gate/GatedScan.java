package dev.tacit.planner.cube.gate;

import dev.tacit.circuit.Balancing;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Polynomials;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.sparse.Mask;
import dev.tacit.planner.cube.sparse.SeatedScan;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sparse scan whose totals stay on the service. Each is spread over its group's slots, and
 * compared there with the threshold of a corner of the client's grid.
 *
 * <p>After the mask's operands come one for each aggregate that is summed. Then, in a block's first
 * chunk alone, come a row of ones and the limbs of the groups' keys.
 */
record GatedScan(
    GateTask task,
    List<Gate.Range> ranges,
    @Override Ring ring,
    @Override Seating seating,
    @Override Mask mask)
    implements SeatedScan {
  @Override
  public Layout layout() {
    return seating.layout();
  }

  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    Wire matches = circuit.settle(mask.build(circuit, 0, 0));
    int columns = layout().columns();

    List<Wire> tables =
        circuit.inputs(
            IntStream.range(0, Gate.THRESHOLDS + ranges.size())
                .mapToObj(
                    i ->
                        new Input.Window(
                            tabulations().size() + i, 0, ring.slots() / columns, columns))
                .toList(),
            1,
            0);
    Wire ones = tables.get(Gate.ONES);
    // Whatever is added to a total passes through the same steps, and so has the same scale.
    BiFunction<Wire, Integer, Wire> total =
        (value, operand) ->
            circuit.total(
                circuit.dot(
                    circuit.align(List.of(value, matches)).subList(0, 1), List.of(operand)));
    IntFunction<Wire> aggregate =
        part -> {
          Wire sum = total.apply(matches, mask.operands() + task.summed().indexOf(part));
          for (int distance = columns; distance < ring.rowLength(); distance *= 2) {
            sum = circuit.add(sum, circuit.rotate(sum, distance));
          }
          return sum;
        };
    Polynomials<Wire> polynomials = new Polynomials<>(circuit, Ring.WORD_MODULUS, ones);
    List<Wire> reached = new ArrayList<>();
    for (int i = 0; i < ranges.size(); i++) {
      Wire shifted =
          circuit.add(
              aggregate.apply(task.request().compared().get(i)),
              total.apply(tables.get(Gate.THRESHOLDS + i), repeatedOperands(measures)));
      reached.add(polynomials.notNegative(circuit.settle(shifted), ranges.get(i).size()));
    }
    Wire pass = tables.get(Gate.PASS);
    return Stream.of(
            Stream.of(tables.get(Gate.VERDICT)),
            task.request().shown().stream().map(part -> circuit.times(aggregate.apply(part), pass)),
            IntStream.rangeClosed(1, task.keyLimbs())
                .mapToObj(limb -> total.apply(pass, repeatedOperands(measures) + limb)))
        .flatMap(weights -> weights)
        .map(
            weights ->
                Balancing.shallowestFirst(
                    Stream.concat(Stream.of(weights), reached.stream()).toList(),
                    Wire.BY_DEPTH,
                    circuit::times))
        .toList();
  }

  @Override
  public int operands(int measures) {
    return repeatedOperands(measures) + 1 + task.keyLimbs();
  }

  @Override
  public int repeatedOperands(int measures) {
    return mask.operands() + task.summed().size();
  }

  @Override
  public double usedOperands(int measures) {
    return mask.usedOperands() + operands(measures) - mask.operands();
  }

  @Override
  public double entries(int measures) {
    return mask.entries() + (double) (operands(measures) - mask.operands()) * ring.rowLength();
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    int[] cells = seating.cells(block, index);
    int ones = repeatedOperands(measures.size());
    return sink -> {
      mask.put(cells, sink);
      int operand = mask.operands();
      for (int part : task.summed()) {
        for (int cell : cells) {
          sink.put(
              operand,
              seating.slot(cell),
              task.cube().facts().get(part).values().residue(cell, modulus));
        }
        operand++;
      }
      for (int slot = 0; index == 0 && slot < ring.rowLength(); slot++) {
        sink.put(ones, slot, 1);
        int group = layout().column(block, slot);
        for (int limb = 0; limb < task.keyLimbs() && group < task.keys().size(); limb++) {
          sink.put(ones + 1 + limb, slot, task.keyLimb(group, limb));
        }
      }
    };
  }
}
