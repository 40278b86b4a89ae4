package dev.tacit.service.config;

import com.google.common.base.Suppliers;
import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Costs;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Capacity;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Supplier;

/** Finds what this service's machines can do. */
public final class Capacities {
  /** Those for which {@link Limits#CPU_SECONDS} is meant. */
  private static final int CORES = 2;

  /** A query also waits for memory, so it takes this many times the probe's share of its price. */
  private static final double QUERY_OVER_PROBE = 1.25;

  private static final int PROBES = 50;
  private static final Supplier<Double> SECONDS_PER_PRICE = Suppliers.memoize(Capacities::probe);

  private Capacities() {}

  /** The first call takes a few milliseconds, to time the engine. */
  public static Capacity of(ServiceSettings settings) {
    long cores =
        settings.text(Setting.SPARK_MASTER).isEmpty()
            ? CORES
            : settings.number(Setting.SPARK_EXECUTORS) * settings.number(Setting.SPARK_CORES);
    return new Capacity(SECONDS_PER_PRICE.get(), Limits.CPU_SECONDS * Math.max(1, cores / CORES));
  }

  /** Encoding needs no key. The quickest turn is one that nothing else has disturbed. */
  private static double probe() {
    Ring ring = Ring.BUILT_IN.get(0);
    CircuitBuilder builder = new CircuitBuilder(ring);
    builder.dot(List.of(builder.input(0, 1, 0)), List.of(0));
    Operands operand = Operands.of(1, sink -> sink.put(0, 0, 2));
    long quickest = Long.MAX_VALUE;
    try (LoadedCircuit circuit =
        new LoadedCircuit(
            ring,
            builder.circuit(
                ring.maxLevel(), ring.plaintextModuli(20).findFirst().orElseThrow(), 1))) {
      for (int turn = 0; turn < PROBES; turn++) {
        long start = System.nanoTime();
        LoadedChunk.plain(circuit, operand, Long.MAX_VALUE).close();
        quickest = Math.min(quickest, System.nanoTime() - start);
      }
    }
    double share = QUERY_OVER_PROBE * quickest / 1e9 / new Costs(ring).encode(ring.maxLevel());
    return BigDecimal.valueOf(share).round(new MathContext(2)).doubleValue();
  }
}
