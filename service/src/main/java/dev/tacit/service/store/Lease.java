package dev.tacit.service.store;

import dev.tacit.service.tenant.Tenant;

/** Holds blobs or table versions until it is ended or expires, whichever replica made it. */
public record Lease(Tenant tenant, Kind kind, String id) {
  /** What a lease is for. */
  public enum Kind {
    UPLOAD,
    READER,
    /** Remembers that a commit was made, for a client that missed the answer. */
    COMMIT,
    TURN,
    JOB,
    KEYS,
    REPLICA
  }

  public static Lease fresh(Tenant tenant, Kind kind) {
    return new Lease(tenant, kind, Ids.random());
  }
}
