package dev.tacit.service.store;

import org.springframework.stereotype.Component;

/** The random id of a catalog. Its replicas and its backups share it. */
@Component
public class Installation {
  private final String id;

  Installation(Records records) {
    records.update("INSERT INTO installation VALUES (1, ?) ON CONFLICT DO NOTHING", Ids.random());
    this.id = records.texts("SELECT id FROM installation").get(0);
  }

  public String id() {
    return id;
  }
}
