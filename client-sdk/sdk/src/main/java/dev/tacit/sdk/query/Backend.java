package dev.tacit.sdk.query;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.Snapshot;
import java.util.List;
import java.util.Optional;

/** The service as the query logic sees it, with the transport and the encryption behind it. */
public interface Backend {
  Snapshot snapshot(Activity activity);

  Plan plan(PlanRequest request, Activity activity);

  /** The ring of that name, if the client accepts it. */
  Optional<Ring> ring(String name);

  /** Does ahead of time what the first exchange of the round would. */
  default void uploadKeys(Round round, Activity activity) {}

  /**
   * Runs one round.
   *
   * @param inputs the slots of each input, as small signed integers
   * @return for each modulus, the slots of each output of each block
   */
  List<List<long[]>> exchange(Plan plan, int round, List<int[]> inputs, Activity activity);
}
