package dev.tacit.sdk.cube;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.sdk.call.Activity;
import java.util.List;
import java.util.Optional;

/** What runs the rounds of a plan, with the transport and the encryption behind it. */
public interface RoundExchange {
  /** The ring of that name, if the client accepts it. */
  Optional<Ring> ring(String name);

  /**
   * Runs one round.
   *
   * @param inputs the slots of each input, as small signed integers
   * @return for each modulus, the slots of each output of each block
   */
  List<List<long[]>> exchange(Plan plan, int round, List<int[]> inputs, Activity activity);
}
