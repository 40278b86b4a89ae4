package dev.tacit.service.key;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Lease;

/**
 * Names the evaluation keys of one secret key. Each identity has its own, so that none can spoil
 * another's.
 */
public record KeySet(Caller owner, Ring ring, String id) {
  public KeySet {
    if (!Ids.valid(id)) {
      throw new TacitException(
          ErrorCode.BAD_KEY,
          "Not a key id. Give the 32 lower-case hexadecimal digits from the key's header.");
    }
  }

  String folder() {
    return owner.tenant().id() + "/keys/" + owner.id() + "/" + ring.name() + "/" + id + "/";
  }

  String blob(KeyPurpose purpose) {
    return folder() + purpose;
  }

  Lease lease() {
    return new Lease(owner.tenant(), Lease.Kind.KEYS, Ids.of(folder()));
  }
}
