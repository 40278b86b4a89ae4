package dev.tacit.service.key;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.Tenant;
import java.util.regex.Pattern;

/** Names the evaluation keys of one secret key. */
public record KeySet(Tenant tenant, Ring ring, String id) {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

  public KeySet {
    if (!ID.matcher(id).matches()) {
      throw new TacitException(
          ErrorCode.BAD_KEY,
          "Not a key id. Give the 32 lower-case hexadecimal digits from the key's header.");
    }
  }

  String folder() {
    return tenant.id() + "/keys/" + ring.name() + "/" + id;
  }

  String blob(KeyPurpose purpose) {
    return folder() + "/" + purpose;
  }
}
