package dev.tacit.service.table;

import dev.tacit.planner.restricted.BoundsEstimate;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Outages;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.List;
import org.springframework.stereotype.Component;

/** Completes a new protection with the bounds that its provider has left out. */
@Component
class Estimates {
  private final Blobs blobs;
  private final Database database;
  private final SecureRandom random = new SecureRandom();

  Estimates(Blobs blobs, Database database) {
    this.blobs = blobs;
    this.database = database;
  }

  /**
   * Checks a policy, and completes it from the table's rows. It reads them all, so no lock may be
   * held.
   */
  Policy complete(Policy policy, StoredTable table) {
    List<Column> columns = table.info().columns();
    policy.check(columns);
    RowProtection.Noisy noise = policy.noise().orElse(null);
    if (noise == null || table.manifest() != null) {
      return policy;
    }
    List<Column> unpublished =
        columns.stream().filter(column -> !policy.publishes(column.name())).toList();
    try (TableFiles files = new TableFiles(blobs)) {
      return new Policy(
          true,
          policy.unpublished(),
          database.run(
              statement ->
                  BoundsEstimate.complete(
                      noise, unpublished, statement, files.relation(table), random)));
    } catch (SQLException e) {
      throw Outages.of(e);
    }
  }
}
