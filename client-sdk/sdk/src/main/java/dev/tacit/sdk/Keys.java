package dev.tacit.sdk;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sdk.key.KeyAdmin;
import dev.tacit.sdk.key.Passphrase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A keyring, without a service. Clients may use it meanwhile. Every method fails with {@link
 * TacitException}. To rotate its keys, see {@link TacitClient#rotateKeys}.
 */
public final class Keys {
  private final KeyAdmin admin;

  private Keys(KeyAdmin admin) {
    this.admin = admin;
  }

  /** The keyring that the TACIT_ variables name. */
  public static Keys open(Map<String, String> variables) {
    Environment environment = new Environment(variables);
    return open(environment.home(), KeyProtection.of(environment));
  }

  public static Keys open(Path home, KeyProtection protection) {
    return new Keys(new KeyAdmin(home, protection.protection));
  }

  /** It opens no key, so it needs no passphrase. */
  public List<KeyInfo> list() {
    return ApiTypes.keys(admin.list());
  }

  /** Whether a rotation has begun and not finished. */
  public boolean isRotating() {
    return admin.isRotating();
  }

  /** Makes the key that new tables of those parameters get. Existing tables keep theirs. */
  public KeyInfo create(int security, int depth) {
    return ApiTypes.key(admin.create(TableRings.choose(security, depth)));
  }

  /**
   * Makes the keys for queries on public tables, for a client that may make none itself, and
   * returns those that were missing.
   */
  public List<KeyInfo> createQueryKeys() {
    return ApiTypes.keys(admin.createQueryKeys());
  }

  /** Fails unless every current key opens. */
  public void check() {
    admin.check();
  }

  /** Writes those table keys, or all if none is named, to a new file under a passphrase. */
  public List<KeyInfo> exportTo(Path file, String passphrase, String... ids) {
    return ApiTypes.keys(admin.export(file, ofExport(passphrase), List.of(ids)));
  }

  /** Adds the keys of an export that the keyring lacks, and returns those. It replaces none. */
  public List<KeyInfo> importFrom(Path file, String passphrase) {
    return ApiTypes.keys(admin.importFrom(file, ofExport(passphrase)));
  }

  /**
   * Puts every key under another protection; open the keyring with that afterwards. If it is
   * interrupted, the same call finishes it.
   */
  public List<KeyInfo> protect(KeyProtection next) {
    return ApiTypes.keys(admin.protect(next.protection));
  }

  private static Passphrase ofExport(String passphrase) {
    return new Passphrase(passphrase, "The export's passphrase");
  }
}
