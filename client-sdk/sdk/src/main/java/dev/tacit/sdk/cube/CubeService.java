package dev.tacit.sdk.cube;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.TableListing;
import java.util.List;
import java.util.Optional;

/** The service as the query logic sees it, with the transport and the encryption behind it. */
public interface CubeService extends TableListing {

  Plan plan(PlanRequest request, Activity activity);

  /** The ring of that name, if the client accepts it. */
  Optional<Ring> ring(String name);

  /** The id of the secret key that decrypts the replies of a round. */
  default String keyId(Round round) {
    return round.ring();
  }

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
