package dev.tacit.runtime.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.Run;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkCacheTest {
  private static final Ring RING = Ring.BUILT_IN.get(0);
  private static final long CHUNK_BYTES = RING.polynomialMemory(2);

  /** Counts how often its chunks are built. */
  private record Counting(
      AtomicInteger built,
      @Override Ring ring,
      @Override Circuit circuit,
      @Override Layout layout,
      @Override int chunksPerBlock)
      implements Program {
    Counting() {
      this(
          new AtomicInteger(),
          RING,
          new Circuit(
              1,
              RING.plaintextModuli(20).findFirst().orElseThrow(),
              1,
              List.of(
                  new Node(Op.INPUT, 2, List.of(), List.of(), 0, 0),
                  new Node(Op.DOT, 2, List.of(0), List.of(0), 0, 0)),
              List.of(new Circuit.Port(0, 1)),
              List.of()),
          new Layout(1, 1, 1, 1, List.of(), 1),
          3);
    }

    @Override
    public Operands chunk(int block, int index) {
      built.incrementAndGet();
      return Operands.of(1, sink -> sink.put(0, index, 1));
    }
  }

  private static int scan(ChunkCache cache, Counting program) {
    IntStream.range(0, program.chunksPerBlock)
        .forEach(index -> cache.lease(List.of(program), program, 0, index).close());
    return program.built.getAndSet(0);
  }

  private static final long ENTRY_BYTES = Operands.of(1, sink -> sink.put(0, 0, 1)).bytes();

  @Test
  void aScanLargerThanTheCacheKeepsEveryChunksEntriesAndWhatEncodingsFit() {
    ChunkCache cache = new ChunkCache(2 * CHUNK_BYTES + ENTRY_BYTES);
    Counting first = new Counting();
    Counting second = new Counting();
    assertThat(
            List.of(
                scan(cache, first), scan(cache, first), scan(cache, second), scan(cache, first)))
        .containsExactly(3, 0, 3, 3);
    assertThat(cache.cachedBytes()).isEqualTo(2 * CHUNK_BYTES + ENTRY_BYTES);
    cache.forget(List.of(first));
    assertThat(cache.cachedBytes()).isZero();
  }

  @Test
  void aScanFarLargerThanTheCacheKeepsWhatEntriesFit() {
    ChunkCache cache = new ChunkCache(2 * ENTRY_BYTES);
    Counting program = new Counting();
    assertThat(List.of(scan(cache, program), scan(cache, program), scan(cache, program)))
        .containsExactly(3, 1, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aRunOutlastsItsProgramBeingForgottenAtAnyChunk(int forgetAt) {
    ChunkCache cache = new ChunkCache(10 * CHUNK_BYTES);
    Counting program = new Counting();
    try (SecretKey key = SecretKey.generate(RING);
        EvaluationKey sealing =
            new EvaluationKey(
                RING, key.id(), KeyPurpose.PUBLIC, key.evaluationKey(KeyPurpose.PUBLIC));
        Run run =
            new Run(
                cache.circuit(program),
                List.of(sealing),
                key.encrypt(
                    program.circuit.modulus(),
                    List.of(new Input(2, 1, List.of())),
                    List.of(new long[RING.slots()])),
                Long.MAX_VALUE)) {
      for (int index = 0; index < program.chunksPerBlock; index++) {
        if (index == forgetAt) {
          cache.forget(List.of(program));
        }
        try (ChunkCache.Lease lease = cache.lease(List.of(program), program, 0, index)) {
          run.add(List.of(lease.chunk()));
        }
      }
    }
    assertThat(cache.cachedBytes()).isZero();
  }
}
