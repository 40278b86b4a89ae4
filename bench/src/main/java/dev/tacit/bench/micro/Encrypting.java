package dev.tacit.bench.micro;

import static dev.tacit.bench.micro.Lineitem.RING;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.plan.Input;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The client's work on one ciphertext or key as Java sees it. A plane finds no pool of zeros, and a
 * vector one that a thread refills.
 */
@State(Scope.Benchmark)
@Warmup(iterations = 3)
public class Encrypting {
  private static final long MODULUS = TableRings.modulus(RING);
  private static final int LEVEL = TableRings.DEFAULT_DEPTH;

  private final SecretKey key = SecretKey.generate(RING);
  private final long[] tags = {1};
  private final int[] words = new Random(1).ints(RING.slots(), 0, 256).toArray();
  private final long[] values = Arrays.stream(words).asLongStream().toArray();
  private final byte[] firstLimb;

  public Encrypting() {
    Engine.useThreads(1);
    byte[] plane = key.encryptPlanes(MODULUS, LEVEL, tags, List.of(words)).get(0);
    firstLimb = Arrays.copyOf(plane, (int) RING.planeBytes(0));
    if (!Arrays.equals(values, key.decryptPlanes(MODULUS, tags, List.of(firstLimb)).get(0))) {
      throw new IllegalStateException("A plane does not decrypt to its values");
    }
  }

  @Benchmark
  public List<byte[]> encryptPlane() {
    return key.encryptPlanes(MODULUS, LEVEL, tags, List.of(words));
  }

  @Benchmark
  public List<long[]> decryptPlane() {
    return key.decryptPlanes(MODULUS, tags, List.of(firstLimb));
  }

  @Benchmark
  public List<byte[]> encryptVector() {
    return key.encrypt(MODULUS, List.of(new Input(LEVEL, 1, List.of())), List.of(values));
  }

  @Benchmark
  public byte[] makeEvaluationKey() {
    return key.evaluationKey(KeyPurpose.RELINEARIZATION);
  }
}
