package dev.tacit.bridge.secret;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.Handle;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/** A secret key. Only the trusted side may use this package. */
public final class SecretKey extends Handle {
  private final Refiller refiller = new Refiller(this::cacheOne);
  private volatile boolean cachesForPlanes;

  private SecretKey(Supplier<Long> create) {
    super(create);
  }

  public static SecretKey generate(Ring ring) {
    return new SecretKey(() -> generateKey(Engine.ring(ring)));
  }

  /** Undoes {@link #exportSecret}. */
  public static SecretKey importSecret(Ring ring, byte[] bytes) {
    return new SecretKey(() -> importKey(Engine.ring(ring), bytes));
  }

  /** The key itself, for the keyring and nothing else. */
  public byte[] exportSecret() {
    return call(SecretKey::exportKey);
  }

  /** A random name, which says nothing about the key. */
  public String id() {
    return HexFormat.of().formatHex(call(SecretKey::keyId));
  }

  public byte[] evaluationKey(KeyPurpose purpose) {
    return call(key -> makeEvaluationKey(key, purpose.code()));
  }

  /** Encrypts, on all cores, one array of reduced values for each input, part after part. */
  public List<byte[]> encrypt(long modulus, List<Input> inputs, List<long[]> values) {
    int[] levels = inputs.stream().mapToInt(Input::level).toArray();
    int[] parts = inputs.stream().mapToInt(Input::parts).toArray();
    return encrypt(
        values.size(),
        (out, key) -> encryptAll(key, modulus, levels, parts, values.toArray(long[][]::new), out));
  }

  /** The same for small signed integers. */
  public List<byte[]> encryptSigned(long modulus, List<Input> inputs, List<int[]> values) {
    return encrypt(
        modulus,
        inputs,
        values.stream()
            .map(
                slots ->
                    Arrays.stream(slots)
                        .mapToLong(value -> Math.floorMod(value, modulus))
                        .toArray())
            .toList());
  }

  /** Decrypts replies on all cores, each into its values, part after part. */
  public List<long[]> decrypt(long modulus, int parts, List<byte[]> replies) {
    return fill(
        new long[replies.size()][],
        (out, key) -> decryptAll(key, modulus, parts, replies.toArray(byte[][]::new), out));
  }

  /** Encrypts, on all cores, inputs whose parts are constants, each at its level and scale. */
  public List<byte[]> encryptScalars(
      long modulus, int[] levels, long[] scales, List<long[]> scalars) {
    return encrypt(
        scalars.size(),
        (out, key) ->
            encryptAllScalars(key, modulus, levels, scales, scalars.toArray(long[][]::new), out));
  }

  /** Decrypts replies on all cores, each into the sum of the slots of each of its parts. */
  public List<long[]> decryptSums(long modulus, int[] parts, List<byte[]> replies) {
    return fill(
        new long[replies.size()][],
        (out, key) -> decryptAllSums(key, modulus, parts, replies.toArray(byte[][]::new), out));
  }

  /** Encrypts planes to be stored, on all cores. Slots past the values are zero. */
  public List<byte[]> encryptPlanes(long modulus, int level, long[] tags, List<int[]> values) {
    return encrypt(
        values.size(),
        (out, key) ->
            encryptAllPlanes(key, modulus, level, tags, values.toArray(int[][]::new), out));
  }

  /** Decrypts planes, each cut after its first limb. */
  public List<long[]> decryptPlanes(long modulus, long[] tags, List<byte[]> planes) {
    return fill(
        new long[planes.size()][],
        (out, key) -> decryptAllPlanes(key, modulus, tags, planes.toArray(byte[][]::new), out));
  }

  private List<byte[]> encrypt(int count, ObjLongConsumer<byte[][]> work) {
    return refiller.after(() -> fill(new byte[count][], work));
  }

  /** From now on, keeps encryptions of zero ready for planes, as every key does for inputs. */
  public void cacheForPlanes() {
    cachesForPlanes = true;
    refiller.wake();
  }

  private boolean cacheOne() {
    return call(SecretKey::cacheOneBlank) || (cachesForPlanes && call(SecretKey::cacheOneZero));
  }

  /** A reply's coefficients with their noise: all that the key can learn from it, for audits. */
  public long[] phase(long modulus, int parts, byte[] reply) {
    return call(key -> replyPhase(key, modulus, parts, reply));
  }

  @Override
  public String toString() {
    return "SecretKey[redacted]";
  }

  private static native long generateKey(long ring);

  private static native long importKey(long ring, byte[] bytes);

  private static native byte[] exportKey(long key);

  private static native byte[] keyId(long key);

  private static native byte[] makeEvaluationKey(long key, int purpose);

  private static native void encryptAll(
      long key, long modulus, int[] levels, int[] parts, long[][] values, byte[][] out);

  private static native void decryptAll(
      long key, long modulus, int parts, byte[][] replies, long[][] out);

  private static native void encryptAllScalars(
      long key, long modulus, int[] levels, long[] scales, long[][] scalars, byte[][] out);

  private static native void decryptAllSums(
      long key, long modulus, int[] parts, byte[][] replies, long[][] out);

  private static native void encryptAllPlanes(
      long key, long modulus, int level, long[] tags, int[][] values, byte[][] out);

  private static native void decryptAllPlanes(
      long key, long modulus, long[] tags, byte[][] planes, long[][] out);

  private static native boolean cacheOneZero(long key);

  private static native boolean cacheOneBlank(long key);

  private static native long[] replyPhase(long key, long modulus, int parts, byte[] reply);
}
