package dev.tacit.service.query;

import dev.tacit.service.access.Tenant;
import java.util.Optional;

/** Runs jobs in turn and keeps their results for a while. */
interface JobQueue {
  /** Takes a job, or refuses it as BUSY. */
  void submit(Job job);

  Optional<Job> find(Tenant tenant, String id);

  /** Drops a job whose result has been delivered. */
  void forget(Job job);
}
