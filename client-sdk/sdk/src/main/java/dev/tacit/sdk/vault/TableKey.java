package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import java.util.List;

/** The secret key of a key set, with its ring and plaintext modulus. */
public interface TableKey {
  String id();

  Ring ring();

  /** Where it is kept, for a person. */
  String location();

  Seal seal();

  byte[] evaluationKey(KeyPurpose purpose);

  List<byte[]> encryptPlanes(int level, long[] tags, List<int[]> planes);

  List<long[]> decryptPlanes(long[] tags, List<byte[]> planes);

  /** The inputs of a circuit, from the scalars of each. */
  List<byte[]> encryptScalars(Circuit circuit, List<long[]> scalars);

  /** The inputs of a round, from the slots of each, as small signed integers. */
  List<byte[]> encryptInputs(List<Input> inputs, List<int[]> slots);

  /** The values of each reply, part after part. */
  List<long[]> decrypt(int parts, List<byte[]> replies);

  /** For each reply, the sum of the slots of each of its parts. */
  List<long[]> decryptSums(int[] parts, List<byte[]> replies);
}
