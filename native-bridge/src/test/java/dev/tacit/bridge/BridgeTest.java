package dev.tacit.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Input;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BridgeTest {
  private static final Ring RING = Ring.BUILT_IN.get(0);
  private static final long MODULUS = RING.plaintextModuli(28).findFirst().orElseThrow();

  @Test
  void aClosedHandleThrowsAndMayBeClosedAgain() {
    SecretKey key = SecretKey.generate(RING);
    EvaluationKey evaluation =
        new EvaluationKey(RING, key.id(), KeyPurpose.PUBLIC, key.evaluationKey(KeyPurpose.PUBLIC));
    key.close();
    key.close();
    evaluation.close();
    assertThatThrownBy(key::id)
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("SecretKey is closed");
    try (LoadedCircuit circuit =
        new LoadedCircuit(RING, new Circuit(1, MODULUS, 0, List.of(), List.of(), List.of()))) {
      assertThatThrownBy(() -> new Run(circuit, List.of(evaluation), List.of(), 1))
          .hasMessage("EvaluationKey is closed");
    }
  }

  @Test
  void aPanicInTheEngineOrItsGoroutinesIsAnException() {
    try (SecretKey key = SecretKey.generate(RING)) {
      // More values than inputs makes a worker goroutine index out of range.
      assertThatThrownBy(() -> key.encrypt(MODULUS, List.of(), List.of(new long[1])))
          .isInstanceOf(TacitException.class)
          .hasMessageContaining("index out of range");
      assertThatThrownBy(() -> new EvaluationKey(RING, "00", KeyPurpose.PUBLIC, null))
          .isInstanceOf(TacitException.class);
      assertThat(key.id()).hasSize(32);
    }
  }

  @Test
  void randomBytesAreRefusedEverywhere() {
    Random random = new Random(1);
    try (SecretKey key = SecretKey.generate(RING)) {
      for (int i = 0; i < 200; i++) {
        byte[] junk = Arrays.copyOf(key.exportSecret(), random.nextInt(4000));
        if (junk.length > 0) {
          junk[random.nextInt(junk.length)] ^= (byte) (1 + random.nextInt(255));
        }
        assertThat(
                catchThrowableOfType(TacitException.class, () -> SecretKey.importSecret(RING, junk))
                    .code())
            .isEqualTo(ErrorCode.BAD_KEY);
        assertThat(
                catchThrowableOfType(
                        TacitException.class, () -> key.decrypt(MODULUS, 1, List.of(junk)))
                    .code())
            .isEqualTo(ErrorCode.BAD_CIPHERTEXT);
      }
    }
  }

  @Test
  void theEngineRefusesInsecureRings() {
    assertThatThrownBy(() -> Engine.ring(Ring.of("insecure-n5", 5, 47, 2, 48, 1)))
        .hasMessageContaining("secure");
    assertThatThrownBy(() -> Engine.ring(Ring.of("insecure-wide", 13, 47, 4, 48, 1)))
        .hasMessageContaining("secure limit");
  }

  @Test
  void builtInRingsLoadAndTheirSizesAreAsPlanned() {
    for (Ring ring : Ring.BUILT_IN) {
      try (SecretKey key = SecretKey.generate(ring)) {
        for (KeyPurpose purpose : List.of(KeyPurpose.PUBLIC, new KeyPurpose(4))) {
          assertThat(key.evaluationKey(purpose)).hasSize((int) ring.keyBytes(purpose));
        }
        long modulus = ring.plaintextModuli(24).findFirst().orElseThrow();
        assertThat(
                key.encrypt(
                        modulus,
                        List.of(new Input(2, 1, List.of())),
                        List.of(new long[ring.slots()]))
                    .get(0))
            .hasSize((int) ring.inputBytes(2));
        assertThat(key).hasToString("SecretKey[redacted]");
      }
    }
  }
}
