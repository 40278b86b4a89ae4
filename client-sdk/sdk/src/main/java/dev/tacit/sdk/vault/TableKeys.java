package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;

/** The owner's keys for encrypted tables. */
public interface TableKeys {
  /** Fails unless the client accepts that ring. */
  default Ring ring(String name) {
    return Ring.builtIn(name)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.BAD_REPLY,
                    "The table is on parameters that are not built in. Upgrade this client."));
  }

  /** Fails as WRONG_KEY if the keyring lacks it. */
  TableKey of(String table, Encryption encryption);

  /** The key for a new table, made on first use. */
  TableKey forNew(int security, int depth);
}
