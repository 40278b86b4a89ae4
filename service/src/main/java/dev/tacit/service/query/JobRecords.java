package dev.tacit.service.query;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The durable queue: a row for each job in the catalog, with its request and result as blobs. */
@Component
class JobRecords {
  private static final String SELECT =
      "SELECT ticket, replica, state, progress, attempts, result, error FROM jobs WHERE ";
  private static final String UNFINISHED = "state IN ('QUEUED', 'RUNNING')";

  private final Records records;
  private final Leases leases;
  private final Blobs blobs;
  private final Duration resultLife;

  record Row(
      Ticket ticket, String replica, QueryStatus status, int attempts, @Nullable String result) {}

  JobRecords(Records records, Leases leases, Blobs blobs, ServiceSettings settings) {
    this.records = records;
    this.leases = leases;
    this.blobs = blobs;
    this.resultLife = settings.duration(Setting.RESULT_SECONDS);
  }

  /** Returns false if another request with the same idempotency key got there first. */
  boolean add(Ticket ticket, byte[] body, String replica, State state) {
    leases.open(
        ticket.lease(),
        Duration.ofMillis(ticket.deadline() - Records.now()).plus(resultLife).plusMinutes(1));
    blobs.stage(ticket.lease(), ticket.blob("request"), new ByteArrayInputStream(body));
    return records.transaction(
        () -> {
          records.update(
              "DELETE FROM jobs WHERE id = ? AND NOT " + leased("jobs.lease"),
              ticket.id(),
              Records.now());
          return records.update(
                  "INSERT INTO jobs (id, tenant, lease, ticket, replica, state) VALUES (?, ?, ?, ?,"
                      + " ?, ?) ON CONFLICT DO NOTHING",
                  ticket.id(),
                  ticket.tenant().id(),
                  ticket.lease().id(),
                  Records.json(ticket),
                  replica,
                  state.name())
              == 1;
        });
  }

  Optional<Row> find(String id) {
    return select("id = ? AND " + leased("jobs.lease"), id, Records.now()).stream().findFirst();
  }

  List<Row> heldBy(String replica) {
    return select(UNFINISHED + " AND replica = ?", replica);
  }

  List<Row> orphans() {
    return select(UNFINISHED + " AND NOT " + leased("jobs.replica"), Records.now());
  }

  List<Row> waitingElsewhere(String replica) {
    return select("state = 'QUEUED' AND replica <> ?", replica);
  }

  long unfinished(Tenant tenant, String replica) {
    return records
        .number(
            "SELECT COUNT(*) FROM jobs WHERE " + UNFINISHED + " AND tenant = ? AND replica = ?",
            tenant.id(),
            replica)
        .orElseThrow();
  }

  /** Takes a job if it still stands as in the row. One that was running has used up an attempt. */
  boolean claim(Row row, String replica) {
    State state = row.status.state();
    return records.update(
            "UPDATE jobs SET replica = ?, state = 'QUEUED', progress = 0, attempts = attempts + ?"
                + " WHERE lease = ? AND id = ? AND replica = ? AND state = ?",
            replica,
            state == State.RUNNING ? 1 : 0,
            row.ticket.lease().id(),
            row.ticket.id(),
            row.replica,
            state.name())
        == 1;
  }

  /** Puts back the jobs of a replica that stops in good order, at no cost in attempts. */
  void requeue(String replica) {
    records.update(
        "UPDATE jobs SET state = 'QUEUED' WHERE state = 'RUNNING' AND replica = ?", replica);
  }

  /** Returns false if the job is no longer that replica's to run. */
  boolean advance(Ticket ticket, String replica, double progress) {
    return records.update(
            "UPDATE jobs SET state = 'RUNNING', progress = ? WHERE id = ? AND lease = ? AND replica"
                + " = ? AND "
                + UNFINISHED,
            progress,
            ticket.id(),
            ticket.lease().id(),
            replica)
        == 1;
  }

  boolean succeed(Ticket ticket, byte[] result) {
    String name = ticket.blob(Ids.random());
    blobs.stage(ticket.lease(), name, new ByteArrayInputStream(result));
    return finish(ticket, State.SUCCEEDED, name, null);
  }

  boolean fail(Ticket ticket, TacitException failure) {
    return finish(
        ticket,
        failure.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED,
        null,
        Records.json(new Problem(failure.code().name(), failure.getMessage())));
  }

  byte[] read(String blob) {
    return blobs.read(blob).orElseThrow(Jobs::unknown);
  }

  /** The first outcome stands, and this says whether it was the first. */
  private boolean finish(
      Ticket ticket, State state, @Nullable String result, @Nullable String error) {
    return records.transaction(
        () -> {
          if (records.update(
                  "UPDATE jobs SET state = ?, result = ?, error = ? WHERE id = ? AND lease = ? AND "
                      + UNFINISHED,
                  state.name(),
                  result,
                  error,
                  ticket.id(),
                  ticket.lease().id())
              == 1) {
            leases.open(ticket.lease(), resultLife);
            records.update("DELETE FROM pins WHERE lease = ?", ticket.lease().id());
            blobs.discard(ticket.blob("request"));
            return true;
          }
          return false;
        });
  }

  private static String leased(String column) {
    return "EXISTS (SELECT 1 FROM leases l WHERE l.id = " + column + " AND l.expires > ?)";
  }

  /** A job of another format is left to a replica that reads it. */
  private List<Row> select(String condition, Object... arguments) {
    return records
        .list(
            SELECT + condition,
            (row, n) -> {
              Ticket ticket = Records.parse(row.getString(1), Ticket.class);
              State state = State.valueOf(row.getString(3));
              String error = row.getString(7);
              return new Row(
                  ticket,
                  row.getString(2),
                  new QueryStatus(
                      ticket.id(),
                      state,
                      state == State.SUCCEEDED ? 1 : row.getDouble(4),
                      error == null ? null : Records.parse(error, Problem.class)),
                  row.getInt(5),
                  row.getString(6));
            },
            arguments)
        .stream()
        .filter(row -> row.ticket.format() == Ticket.FORMAT)
        .toList();
  }
}
