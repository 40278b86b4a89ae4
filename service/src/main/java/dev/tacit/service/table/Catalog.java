package dev.tacit.service.table;

import dev.tacit.service.access.Tenant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The current version of every table. Names are matched without regard to case. */
public interface Catalog {
  List<StoredTable> list(Tenant tenant);

  Optional<StoredTable> find(Tenant tenant, String name);

  long nextVersion();

  /**
   * Durably replaces one version by another, where null is no table.
   *
   * @return false, with nothing changed, if {@code expected} is no longer the current version
   */
  boolean swap(
      Tenant tenant,
      String name,
      @Nullable StoredTable expected,
      @Nullable StoredTable replacement);
}
