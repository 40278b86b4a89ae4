package dev.tacit.bridge.eval;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.Handle;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.wire.Json;

/** A circuit that the engine has checked. */
public final class LoadedCircuit extends Handle {
  public LoadedCircuit(Ring ring, Circuit circuit) {
    super(() -> parse(Engine.ring(ring), Json.write(circuit)));
  }

  /** The sum of two results of {@link Run#partial}. */
  public byte[] add(byte[] a, byte[] b) {
    return call(circuit -> addPartials(circuit, a, b));
  }

  private static native byte[] addPartials(long circuit, byte[] a, byte[] b);

  private static native long parse(long ring, byte[] json);
}
