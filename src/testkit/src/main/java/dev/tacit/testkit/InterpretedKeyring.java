package dev.tacit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sdk.vault.RotatingKeys;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Several keys for the interpreter, each with its own seal. None reads another's planes. */
public final class InterpretedKeyring implements RotatingKeys {
  /** The last is current. */
  public final List<String> ids = new ArrayList<>();

  /** The key of every plane that it has encrypted. */
  public final IdentityHashMap<byte[], String> planes = new IdentityHashMap<>();

  public boolean rotating;

  private final InterpretedStore cipher;

  public InterpretedKeyring(InterpretedStore cipher, String first) {
    this.cipher = cipher;
    ids.add(first);
  }

  @Override
  public Begun beginRotation() {
    boolean resumed = rotating;
    if (!resumed) {
      ids.add("key" + ids.size());
    }
    rotating = true;
    return new Begun(ids.size(), resumed);
  }

  @Override
  public void finishRotation(Begun rotation) {
    rotating = false;
  }

  @Override
  public boolean holds(Encryption encryption) {
    return ids.contains(encryption.keyId());
  }

  @Override
  public boolean isRetired(Encryption encryption) {
    return ids.subList(0, ids.size() - 1).contains(encryption.keyId());
  }

  @Override
  public TableKey current(Ring ring) {
    return new Key(ids.get(ids.size() - 1));
  }

  @Override
  public Ring ring(String name) {
    return InterpretedStore.RING;
  }

  @Override
  public TableKey of(String table, Encryption encryption) {
    if (!holds(encryption)) {
      throw new TacitException(ErrorCode.WRONG_KEY, "The keyring lacks the key of " + table);
    }
    return new Key(encryption.keyId());
  }

  @Override
  public TableKey forNew(int security, int depth) {
    return current(InterpretedStore.RING);
  }

  private final class Key implements TableKey {
    private final String id;

    Key(String id) {
      this.id = id;
    }

    @Override
    public String id() {
      return id;
    }

    @Override
    public Ring ring() {
      return InterpretedStore.RING;
    }

    @Override
    public String location() {
      return "nowhere";
    }

    @Override
    public Seal seal() {
      return new Seal(id.getBytes(UTF_8));
    }

    @Override
    public byte[] evaluationKey(KeyPurpose purpose) {
      return cipher.evaluationKey(purpose);
    }

    @Override
    public List<byte[]> encryptPlanes(int level, long[] tags, List<int[]> values) {
      List<byte[]> encrypted = cipher.encryptPlanes(level, tags, values);
      encrypted.forEach(plane -> planes.put(plane, id));
      return encrypted;
    }

    @Override
    public List<long[]> decryptPlanes(long[] tags, List<byte[]> encrypted) {
      encrypted.forEach(plane -> assertThat(planes.get(plane)).isEqualTo(id));
      return cipher.decryptPlanes(tags, encrypted);
    }

    @Override
    public List<byte[]> encryptScalars(Circuit circuit, List<long[]> scalars) {
      return cipher.encryptScalars(circuit, scalars);
    }

    @Override
    public List<byte[]> encryptInputs(List<Input> inputs, List<int[]> slots) {
      return cipher.encryptInputs(inputs, slots);
    }

    @Override
    public List<long[]> decrypt(int parts, List<byte[]> replies) {
      return cipher.decrypt(parts, replies);
    }

    @Override
    public List<long[]> decryptSums(int[] parts, List<byte[]> replies) {
      return cipher.decryptSums(parts, replies);
    }
  }
}
