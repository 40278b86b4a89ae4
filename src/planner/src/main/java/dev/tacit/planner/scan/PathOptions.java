package dev.tacit.planner.scan;

import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Capacity;
import dev.tacit.sql.split.Step;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has set for a query, and so what its paths may follow besides its shape.
 *
 * @param maxRows the row cap; null if the user gave none
 * @param paged whether further matches come in further pages, and are no error
 * @param server the paths that the server may take; only a check or a test leaves any out
 * @param gate whether the server must decide HAVING and PREDICT on a cube, where it can
 * @param scanSeconds as in {@link Capacity}; the service sets it
 */
public record PathOptions(
    @Nullable Integer maxRows,
    boolean paged,
    ReadLimit maxRead,
    Set<AccessPath> server,
    boolean gate,
    long scanSeconds) {
  public static final PathOptions DEFAULT =
      new PathOptions(
          null,
          false,
          ReadLimit.DEFAULT,
          Set.of(AccessPath.CUBE, AccessPath.LOOKUP, AccessPath.SCAN));

  /** The client does all the work. */
  public static final PathOptions READ_ONLY =
      new PathOptions(null, false, ReadLimit.ANYTHING, Set.of());

  public PathOptions(
      @Nullable Integer maxRows, boolean paged, ReadLimit maxRead, Set<AccessPath> server) {
    this(maxRows, paged, maxRead, server, false, Limits.CPU_SECONDS);
  }

  public PathOptions on(Capacity service) {
    return new PathOptions(maxRows, paged, maxRead, server, gate, service.scanSeconds());
  }

  public PathOptions withGate(boolean forced) {
    return new PathOptions(maxRows, paged, maxRead, server, forced, scanSeconds);
  }

  public int rows() {
    return Objects.requireNonNullElse(maxRows, Limits.DEFAULT_ROWS);
  }

  public PathOptions withMaxRows(@Nullable Integer rows) {
    return new PathOptions(rows, paged, maxRead, server, gate, scanSeconds);
  }

  public PathOptions withMaxRead(ReadLimit limit) {
    return new PathOptions(maxRows, paged, limit, server, gate, scanSeconds);
  }

  /** For the query of a change, which takes every row that matches. */
  public PathOptions uncapped() {
    return withMaxRows((int) Step.Rows.ALL);
  }

  public boolean isUncapped() {
    return rows() == Step.Rows.ALL;
  }

  public PathOptions inPages() {
    return new PathOptions(maxRows, true, maxRead, server, gate, scanSeconds);
  }
}
