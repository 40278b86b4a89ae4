package dev.tacit.bridge.eval;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.Handle;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import java.util.HexFormat;

/** A public, relinearization or rotation key, checked and expanded. */
public final class EvaluationKey extends Handle {
  /**
   * Reads a key.
   *
   * @param keyId the 32 hexadecimal digits of the secret key that it must belong to
   */
  public EvaluationKey(Ring ring, String keyId, KeyPurpose purpose, byte[] bytes) {
    super(() -> read(Engine.ring(ring), HexFormat.of().parseHex(keyId), purpose.code(), bytes));
  }

  private static native long read(long ring, byte[] keyId, int purpose, byte[] bytes);
}
