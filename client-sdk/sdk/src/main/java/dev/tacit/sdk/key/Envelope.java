package dev.tacit.sdk.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Arrays;

/**
 * The layout of a file that holds secrets: a magic word, a version, the kind of protection, a label
 * in the clear, and the wrapped secret, which is bound to all before it.
 *
 * @param noun what such a file is called
 */
record Envelope(String magic, int labelBytes, String noun) {
  /** Its label is the key's id. */
  static final Envelope KEY = new Envelope("TCIK", 16, "a key file");

  static final Envelope EXPORT = new Envelope("TCIX", 0, "an export of keys");

  private static final int VERSION = 1;
  private static final int VERSION_AT = 4;
  private static final int KIND_AT = 5;
  private static final int LABEL_AT = 6;

  byte[] close(byte[] label, byte[] secret, Protection protection) {
    byte[] header =
        Bytes.concat(
            magic.getBytes(US_ASCII), new byte[] {VERSION, code(protection.kind())}, label);
    return Bytes.concat(header, protection.wrap(secret, header));
  }

  byte[] open(byte[] file, Protection protection) {
    Protection.Kind kind = kind(file);
    if (kind != Protection.Kind.NONE && kind != protection.kind()) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          kind == Protection.Kind.PASSPHRASE
              ? "It has a passphrase; set TACIT_PASSPHRASE."
              : "A key store protects it; set TACIT_KEY_STORE.");
    }
    int start = LABEL_AT + labelBytes;
    return (kind == Protection.Kind.NONE ? Protection.NONE : protection)
        .unwrap(Arrays.copyOfRange(file, start, file.length), Arrays.copyOf(file, start));
  }

  byte[] label(byte[] file) {
    kind(file);
    return Arrays.copyOfRange(file, LABEL_AT, LABEL_AT + labelBytes);
  }

  Protection.Kind kind(byte[] file) {
    if (file.length < LABEL_AT + labelBytes
        || !new String(file, 0, VERSION_AT, US_ASCII).equals(magic)) {
      throw new TacitException(ErrorCode.CONFIGURATION, "It is damaged, or is not " + noun + ".");
    }
    return Arrays.stream(Protection.Kind.values())
        .filter(kind -> file[VERSION_AT] == VERSION && file[KIND_AT] == code(kind))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.CONFIGURATION,
                    "It is of a format that this build does not read; upgrade Tacit."));
  }

  private static byte code(Protection.Kind kind) {
    return switch (kind) {
      case NONE -> 0;
      case PASSPHRASE -> 1;
      case KEY_STORE -> 2;
    };
  }
}
