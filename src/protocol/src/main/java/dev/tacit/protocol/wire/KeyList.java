package dev.tacit.protocol.wire;

import dev.tacit.protocol.circuit.KeyPurpose;
import java.util.List;

/** The evaluation keys that the service holds for one secret key. */
public record KeyList(List<KeyPurpose> keys) {}
