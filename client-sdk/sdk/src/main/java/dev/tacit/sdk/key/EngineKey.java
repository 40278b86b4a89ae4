package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.plan.Input;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A table key in the engine. */
final class EngineKey implements TableKey, AutoCloseable {
  private final SecretKey key;
  private final Ring ring;
  private final Path file;
  private final String id;
  private final long modulus;
  private final Seal seal;

  EngineKey(SecretKey key, Ring ring, Path file) {
    this.key = key;
    this.ring = ring;
    this.file = file;
    this.id = key.id();
    this.modulus = TableRings.modulus(ring);
    byte[] secret = key.exportSecret();
    this.seal = new Seal(secret);
    Arrays.fill(secret, (byte) 0);
    key.cacheForPlanes();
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
    return key.encryptPlanes(modulus, level, tags, planes);
  }

  @Override
  public List<long[]> decryptPlanes(long[] tags, List<byte[]> planes) {
    return key.decryptPlanes(modulus, tags, planes);
  }

  @Override
  public List<byte[]> encryptScalars(Circuit circuit, List<long[]> scalars) {
    List<Node> inputs =
        circuit.inputs().stream().map(port -> circuit.nodes().get(port.node())).toList();
    return key.encryptScalars(
        modulus,
        inputs.stream().mapToInt(Node::level).toArray(),
        inputs.stream().mapToLong(Node::scale).toArray(),
        scalars);
  }

  @Override
  public List<byte[]> encryptInputs(List<Input> inputs, List<int[]> slots) {
    return key.encryptSigned(modulus, inputs, slots);
  }

  @Override
  public List<long[]> decrypt(int parts, List<byte[]> replies) {
    return Corruption.reading(() -> key.decrypt(modulus, parts, replies));
  }

  @Override
  public List<long[]> decryptSums(int[] parts, List<byte[]> replies) {
    return Corruption.reading(() -> key.decryptSums(modulus, parts, replies));
  }

  @Override
  public void close() {
    key.close();
  }
}
