package dev.tacit.sdk.key;

/** What stands between a file and the secret in it. */
public sealed interface Protection permits Protection.None, Passphrase, KeyStore {
  Protection NONE = new None();

  /** Which of them a file is under. */
  enum Kind {
    NONE,
    PASSPHRASE,
    KEY_STORE
  }

  Kind kind();

  /** The result opens only with the same {@code header}. */
  byte[] wrap(byte[] secret, byte[] header);

  /** Fails as CONFIGURATION unless it was wrapped under this protection, and is unchanged. */
  byte[] unwrap(byte[] wrapped, byte[] header);

  /** Leaves a secret to the mode of its file. */
  record None() implements Protection {
    @Override
    public Kind kind() {
      return Kind.NONE;
    }

    @Override
    public byte[] wrap(byte[] secret, byte[] header) {
      return secret.clone();
    }

    @Override
    public byte[] unwrap(byte[] wrapped, byte[] header) {
      return wrapped.clone();
    }
  }
}
