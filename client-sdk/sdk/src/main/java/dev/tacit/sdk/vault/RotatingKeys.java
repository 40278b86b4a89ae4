package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.table.Encryption;

/** Keys that remember a rotation across crashes. The tables themselves say how far it has come. */
public interface RotatingKeys extends TableKeys {
  /** A rotation that is under way; {@code resumed} if an earlier call began it. */
  record Begun(int number, boolean resumed) {}

  /** Retires every key and durably makes new ones, unless a rotation is unfinished. */
  Begun beginRotation();

  /** Does nothing if a later rotation has begun. */
  void finishRotation(Begun rotation);

  boolean holds(Encryption encryption);

  boolean isRetired(Encryption encryption);

  /** The key that new tables of the ring get, made on first use. */
  TableKey current(Ring ring);
}
