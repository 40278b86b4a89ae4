package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A table key in the engine. While it is idle, a thread refills its cache of encryptions of zero.
 */
final class EngineKey implements TableKey, AutoCloseable {
  private final SecretKey key;
  private final Ring ring;
  private final Path file;
  private final String id;
  private final long modulus;
  private final Seal seal;
  private final AtomicInteger encrypting = new AtomicInteger();
  private final Semaphore used = new Semaphore(1);
  private final Thread refiller = new Thread(this::refill, "tacit-zeros");

  EngineKey(SecretKey key, Ring ring, Path file) {
    this.key = key;
    this.ring = ring;
    this.file = file;
    this.id = key.id();
    this.modulus = TableRings.modulus(ring);
    byte[] secret = key.exportSecret();
    this.seal = new Seal(secret);
    Arrays.fill(secret, (byte) 0);
    refiller.setDaemon(true);
    refiller.start();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public Seal seal() {
    return seal;
  }

  @Override
  public byte[] evaluationKey(KeyPurpose purpose) {
    return key.evaluationKey(purpose);
  }

  @Override
  public List<byte[]> encryptPlanes(int level, long[] tags, List<int[]> planes) {
    return encrypt(() -> key.encryptPlanes(modulus, level, tags, planes));
  }

  @Override
  public List<long[]> decryptPlanes(long[] tags, List<byte[]> planes) {
    return key.decryptPlanes(modulus, tags, planes);
  }

  @Override
  public List<byte[]> encryptScalars(Circuit circuit, List<long[]> scalars) {
    List<Node> inputs =
        circuit.inputs().stream().map(port -> circuit.nodes().get(port.node())).toList();
    return encrypt(
        () ->
            key.encryptScalars(
                modulus,
                inputs.stream().mapToInt(Node::level).toArray(),
                inputs.stream().mapToLong(Node::scale).toArray(),
                scalars));
  }

  @Override
  public List<long[]> decrypt(int parts, List<byte[]> replies) {
    return key.decrypt(modulus, parts, replies);
  }

  @Override
  public List<long[]> decryptSums(int[] parts, List<byte[]> replies) {
    return key.decryptSums(modulus, parts, replies);
  }

  private List<byte[]> encrypt(Supplier<List<byte[]>> work) {
    encrypting.incrementAndGet();
    try {
      return work.get();
    } finally {
      encrypting.decrementAndGet();
      used.release();
    }
  }

  /** An encryption under way has all the cores, so refilling then would gain nothing. */
  private void refill() {
    try {
      while (!refiller.isInterrupted()) {
        if (encrypting.get() > 0 || !key.cacheZero()) {
          used.acquire();
          used.drainPermits();
        }
      }
    } catch (InterruptedException | IllegalStateException | TacitException closed) {
      // Encryption works without the cache.
    }
  }

  @Override
  public void close() {
    refiller.interrupt();
    key.close();
  }
}
