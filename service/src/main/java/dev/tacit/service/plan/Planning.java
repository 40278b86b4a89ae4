package dev.tacit.service.plan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.service.tenant.Tenant;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The work on one new template, for one request. Another thread may stop it. */
final class Planning {
  final Tenant tenant;
  final PlanRequest request;

  private final BooleanSupplier clientGone;
  private volatile boolean stopped;
  private volatile @Nullable Statement statement;

  Planning(Tenant tenant, PlanRequest request, BooleanSupplier clientGone) {
    this.tenant = tenant;
    this.request = request;
    this.clientGone = clientGone;
  }

  /** Names the statement that builds the cube, before it runs. */
  void runsOn(Statement cube) {
    statement = cube;
  }

  /** DuckDB ignores a cancel that comes before its statement starts, so this is to be repeated. */
  void stopIfAbandoned() {
    if (stopped || clientGone.getAsBoolean()) {
      stop();
    }
  }

  void stop() {
    stopped = true;
    Statement running = statement;
    try {
      if (running != null) {
        running.cancel();
      }
    } catch (SQLException closed) {
      // The cube is read, and the planner checks for itself.
    }
  }

  boolean stopped() {
    return stopped;
  }

  void checkWanted() {
    if (stopped) {
      throw new TacitException(
          ErrorCode.CANCELLED,
          "Planning was stopped, since the connection was closed. Keep it open until the reply"
              + " comes.");
    }
  }
}
