package dev.tacit.spark;

import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.execute.Executor;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;

/**
 * What every task of a pass shares.
 *
 * @param bundle the JSON of its {@link Header}, and then its inputs
 * @param keys in the order of the header's purposes
 */
record Query(Broadcast<byte[]> bundle, List<Broadcast<byte[]>> keys) implements Serializable {
  /** Only built-in rings have names that an executor knows. */
  record Header(
      String ring, Circuit circuit, String keyId, List<KeyPurpose> purposes, long memoryLimit) {
    Ring parameters() {
      return Ring.builtIn(ring).orElseThrow();
    }

    LoadedCircuit load() {
      return new LoadedCircuit(parameters(), circuit);
    }
  }

  static byte[] bundle(Pass pass, List<Executor.HeldKey> keys, List<byte[]> inputs) {
    Header header =
        new Header(
            pass.ring().name(),
            pass.circuit(),
            keys.isEmpty() ? "" : keys.get(0).keyId(),
            keys.stream().map(Executor.HeldKey::purpose).toList(),
            pass.memoryLimit());
    return Bundle.write(Stream.concat(Stream.of(Json.write(header)), inputs.stream()).toList());
  }

  Header header() {
    return Json.read(Bundle.read(bundle.value()).get(0), Header.class, ErrorCode.INTERNAL);
  }

  List<byte[]> inputs() {
    return Bundle.read(bundle.value()).stream().skip(1).toList();
  }

  /** Adds totals by block. Spark hands it one result of each task, however often that task ran. */
  Map<Integer, byte[]> add(Map<Integer, byte[]> a, Map<Integer, byte[]> b) {
    Map<Integer, byte[]> sums = new HashMap<>(a);
    try (LoadedCircuit circuit = header().load()) {
      b.forEach((block, partial) -> sums.merge(block, partial, circuit::add));
    }
    return sums;
  }
}
