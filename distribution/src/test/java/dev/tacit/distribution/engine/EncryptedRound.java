package dev.tacit.distribution.engine;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.circuit.Interpreter;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Round;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.InProcessExecutor;
import dev.tacit.testkit.InterpretedService;
import java.util.Arrays;
import java.util.List;

/** One planned round on the real engine, without HTTP, so that a test can hold both sides. */
final class EncryptedRound implements AutoCloseable {
  final Round round;
  final Program program;
  final SecretKey key;
  final long modulus;
  final List<byte[]> request;

  /** The outputs' slots before they are masked. */
  final List<long[]> plain;

  private final List<EvaluationKey> keys;

  /** Plans the first round of a query, for its first modulus. */
  EncryptedRound(InterpretedService service, String sql) {
    service.query(sql);
    round = service.planned.get(0).rounds().get(0);
    program = service.programs(0, 0).get(0);
    modulus = round.moduli().get(0);
    key = SecretKey.generate(program.ring());
    keys =
        round.keys().stream()
            .map(
                purpose ->
                    new EvaluationKey(
                        program.ring(), key.id(), purpose, key.evaluationKey(purpose)))
            .toList();
    List<int[]> inputs = service.inputs.get(0);
    request =
        key.encrypt(
            modulus,
            round.inputs(),
            inputs.stream()
                .map(
                    slots ->
                        Arrays.stream(slots).mapToLong(v -> Math.floorMod(v, modulus)).toArray())
                .toList());
    plain = Interpreter.run(program, inputs);
  }

  /** The first output of a run of the same request. */
  byte[] reply(Program toRun) {
    return replies(toRun).get(0);
  }

  List<byte[]> replies(Program toRun) {
    try (Executor.Execution execution =
        new InProcessExecutor(0).prepare(List.of(toRun), keys, request, Offsets.NONE)) {
      return execution.run(share -> {});
    }
  }

  long[] decrypt(byte[] reply) {
    return key.decrypt(modulus, round.layout().fold(), List.of(reply)).get(0);
  }

  /** The sum of the first measure's slots in each group. */
  long[] results(long[] slots) {
    Layout layout = round.layout();
    int[] groups = layout.groupOfColumn();
    long[] sums = new long[layout.groups() + 1];
    for (int position = 0; position < slots.length / layout.fold(); position++) {
      int group = groups[layout.column(0, position)];
      sums[group] = (sums[group] + slots[position]) % modulus;
    }
    return sums;
  }

  @Override
  public void close() {
    keys.forEach(EvaluationKey::close);
    key.close();
  }
}
