package dev.tacit.service.table;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps public tables equal to tables of PostgreSQL databases that the operator has configured. */
@Component
class Links {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);
  private static final int MAX_SECONDS = 31 * 86_400;
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

  private final ServiceSettings settings;
  private final Catalog catalog;
  private final Freshness freshness;
  private final Uploads uploads;
  private final PublicLoads loads;
  private final TableChanges changes;

  private final Database database;

  Links(
      ServiceSettings settings,
      Catalog catalog,
      Freshness freshness,
      Uploads uploads,
      PublicLoads loads,
      TableChanges changes,
      Database database,
      BackgroundTasks background) {
    this.settings = settings;
    this.catalog = catalog;
    this.freshness = freshness;
    this.uploads = uploads;
    this.loads = loads;
    this.changes = changes;
    this.database = database;
    background.every(Duration.ofSeconds(1), "refresh linked tables", this::refreshDue);
  }

  /** Makes a linked table, or gives one another source or period. */
  Link.Status link(Caller caller, String name, Link link) {
    TableInfo.checkName(name);
    Bodies.require(
        link.source() != null
            && link.relation() != null
            && link.relation().length() <= 300
            && link.seconds() >= 0
            && link.seconds() <= MAX_SECONDS,
        "A link has a source, a relation, and from 0 to "
            + MAX_SECONDS
            + " seconds between refreshes. Send all three.");
    StoredTable current = catalog.find(caller.tenant(), name).orElse(null);
    if (current != null && current.copy() == null) {
      throw new TacitException(
          ErrorCode.TABLE_EXISTS,
          "Table " + name + " exists, and is not linked. Drop it, or choose another name.");
    }
    return copy(caller, name, current, link);
  }

  Link.Status refresh(Caller caller, String name) {
    StoredTable current = linked(caller.tenant(), name);
    return copy(caller, current.info().name(), current, requireNonNull(current.copy()).link());
  }

  Link.Status status(Tenant tenant, String name) {
    StoredTable table = linked(tenant, name);
    return new Link.Status(
        requireNonNull(table.copy()).link(),
        table.info().coarse(),
        freshness.checked(tenant, name));
  }

  private StoredTable linked(Tenant tenant, String name) {
    return Optional.of(catalog.find(tenant, name).orElseThrow(() -> TableInfo.unknown(name)))
        .filter(table -> table.copy() != null)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.NOT_FOUND,
                    "Table "
                        + name
                        + " is not linked. Link one with `tacit link TABLE SOURCE RELATION`."));
  }

  /** Unchanged rows keep their version, and with it their cubes. */
  private Link.Status copy(Caller caller, String name, @Nullable StoredTable before, Link link) {
    Instant read = Instant.now();
    try (SourceExtract extract =
        SourceExtract.read(
            LinkSource.named(settings, caller.tenant(), link.source()),
            link.relation(),
            settings)) {
      StoredTable.Copy copy = new StoredTable.Copy(link, extract.sha256());
      return uploads.within(
          caller.tenant(),
          upload -> {
            PublicLoads.File file =
                before != null && copy.equals(before.copy())
                    ? null
                    : extract.asParquet(database, parquet -> loads.store(upload, parquet));
            TableInfo table =
                changes
                    .commit(
                        caller,
                        upload,
                        link,
                        "link",
                        name,
                        (current, version) -> {
                          if (!Objects.equals(before, current)) {
                            throw TableInfo.changed(name);
                          }
                          return file == null
                              ? requireNonNull(current)
                              : PublicLoads.successor(
                                  current,
                                  file.table(name, version, List.of(), copy),
                                  LoadMode.REPLACE);
                        },
                        () -> freshness.mark(caller.tenant(), name, link, read))
                    .table();
            return new Link.Status(link, table, read);
          });
    }
  }

  private void refreshDue() {
    for (Freshness.Due due : freshness.due()) {
      try {
        Duration period = Duration.ofSeconds(status(due.tenant(), due.table()).link().seconds());
        if (freshness.claim(due, Collections.min(List.of(period, LONGEST_RETRY)))) {
          refresh(Caller.service(due.tenant()), due.table());
        }
      } catch (TacitException e) {
        LOG.warn("Cannot refresh {}.{}: {}", due.tenant().id(), due.table(), e.getMessage());
      }
    }
  }
}
