package dev.tacit.service.query;

import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Lease;
import dev.tacit.service.tenant.Tenant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that any replica needs to run a job, beside the body of its request.
 *
 * @param lease holds the job's row, blobs and table version
 * @param digest of the request, to tell a repeat from another use of one idempotency key
 */
record Ticket(
    int format,
    String id,
    Lease lease,
    Caller caller,
    Target target,
    String digest,
    Cost cost,
    long deadline) {
  static final int FORMAT = 1;

  /** A round of a plan under a key, a fetch from a table under a key, or a scan of a table. */
  record Target(@Nullable String plan, int round, @Nullable String key, @Nullable String table) {
    boolean pinsTable() {
      return table != null;
    }

    Kind kind() {
      return table == null ? Kind.ROUND : key == null ? Kind.SCAN : Kind.FETCH;
    }
  }

  enum Kind {
    ROUND,
    SCAN,
    FETCH
  }

  /**
   * The estimates by which a job is admitted: its request and reply, the engine's memory, and its
   * work.
   */
  record Cost(long heap, long memory, double cpuSeconds) {}

  Tenant tenant() {
    return caller.tenant();
  }

  String blob(String part) {
    return tenant().id() + "/jobs/" + lease.id() + "." + part;
  }

  Executor.Request request(List<Executor.HeldKey> keys, List<byte[]> inputs) {
    return request(keys, inputs, Offsets.NONE);
  }

  Executor.Request request(List<Executor.HeldKey> keys, List<byte[]> inputs, Offsets offsets) {
    return new Executor.Request(tenant().id(), cost.cpuSeconds(), keys, inputs, offsets);
  }
}
