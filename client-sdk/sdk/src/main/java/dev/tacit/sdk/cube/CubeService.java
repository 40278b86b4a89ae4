package dev.tacit.sdk.cube;

import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.TableListing;

/** The service as the query logic sees it, with the transport and the encryption behind it. */
public interface CubeService extends TableListing, RoundExchange {

  Plan plan(PlanRequest request, Activity activity);

  /** The id of the secret key that decrypts the replies of a round. */
  default String keyId(Round round) {
    return round.ring();
  }

  /** Does ahead of time what the first exchange of the round would. */
  default void uploadKeys(Round round, Activity activity) {}
}
