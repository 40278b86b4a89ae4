package dev.tacit.service.store;

import com.google.common.base.Suppliers;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.config.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Checks that the catalog and the storage answer, and that they belong together. */
@Component("storage")
class StorageHealth implements HealthIndicator {
  private final Records records;
  private final BlobStore store;
  private final String mark;

  // The route is open, so its callers must not each cost a request to the storage.
  private final Supplier<Health> recent;

  StorageHealth(Records records, BlobStore store, Installation installation) {
    this.records = records;
    this.store = store;
    this.mark = "_catalogs/" + installation.id();
    this.recent = Suppliers.memoizeWithExpiration(this::probe, Duration.ofMillis(500));
    try {
      if (!store.exists(mark)) {
        if (records.number("SELECT version FROM stored_tables LIMIT 1").isPresent()) {
          throw Setting.STORAGE.wrong(
              "The catalog has tables, and this storage is not the one that holds them. Name that"
                  + " one, or restore all of it, with "
                  + mark
                  + ".");
        }
        store.put(mark, new ByteArrayInputStream(new byte[] {'\n'}));
      }
    } catch (IOException e) {
      throw Setting.STORAGE.wrong(
          "Check that it exists and can be written, and any TACIT_S3_ variables: "
              + e.getMessage());
    }
  }

  @Override
  public Health health() {
    return recent.get();
  }

  private Health probe() {
    try {
      return (!records.texts("SELECT id FROM installation").isEmpty() && store.exists(mark)
              ? Health.up()
              : Health.down())
          .build();
    } catch (IOException | RuntimeException e) {
      return Health.down().build();
    }
  }
}
