package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/** Runs programs on ciphertexts. */
public interface Executor extends AutoCloseable {
  /**
   * What runs a circuit, besides its chunks.
   *
   * @param seconds the estimate of its CPU time
   * @param inputs those of each program in turn
   * @param offsets for the seals of programs
   */
  record Request(
      String tenant, double seconds, List<HeldKey> keys, List<byte[]> inputs, Offsets offsets) {
    public List<EvaluationKey> expanded() {
      return keys.stream().map(HeldKey::expanded).toList();
    }
  }

  /** A key in the engine, and a way to read it as it was uploaded. */
  record HeldKey(
      EvaluationKey expanded, String keyId, KeyPurpose purpose, Supplier<byte[]> bytes) {}

  /** Checks the keys and inputs, and takes them into the engine. */
  Execution prepare(List<Program> programs, Request request);

  /** The same for a scan of an encrypted table. */
  Execution prepare(StoredScan scan, Request request);

  /** Frees whatever is cached for programs that will not run again. */
  void forget(List<Program> programs);

  /** Frees what is cached for every program, to be made again when one next runs. */
  void dropCaches();

  @Override
  default void close() {}

  /** One query, ready to run. Closing it, from any thread, cancels it. */
  interface Execution extends AutoCloseable {
    /** Returns the outputs of each program and block in turn, reporting progress from 0 to 1. */
    List<byte[]> run(DoubleConsumer progress);

    @Override
    void close();
  }
}
