package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.protocol.circuit.Program;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Runs programs on ciphertexts. */
public interface Executor {
  /**
   * Checks the keys and inputs, and takes them into the engine.
   *
   * @param inputs those of each program in turn
   */
  Execution prepare(List<Program> programs, List<EvaluationKey> keys, List<byte[]> inputs);

  /** The same for a scan of an encrypted table. */
  Execution prepare(StoredScan scan, List<EvaluationKey> keys, List<byte[]> inputs);

  /** Frees whatever is cached for programs that will not run again. */
  void forget(List<Program> programs);

  /** One query, ready to run. Closing it, from any thread, cancels it. */
  interface Execution extends AutoCloseable {
    /** Returns the outputs of each program and block in turn, reporting progress from 0 to 1. */
    List<byte[]> run(DoubleConsumer progress);

    @Override
    void close();
  }
}
