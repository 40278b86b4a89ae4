package dev.tacit.service.access;

import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Who did what. An entry is durable before a query runs, and is part of a change's own transaction.
 */
@Component
public class Audit {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
  private static final int PAGE_ENTRIES = 500;

  private final Records records;

  public Audit(Records records, ServiceSettings settings, BackgroundTasks background) {
    this.records = records;
    long kept = Duration.ofDays(settings.number(Setting.AUDIT_DAYS)).toMillis();
    background.every(
        Duration.ofHours(1),
        "trim the audit log",
        () -> {
          if (records.update("DELETE FROM audit WHERE at < ?", Records.now() - kept) > 0) {
            records.update(
                "DELETE FROM templates WHERE NOT EXISTS (SELECT 1 FROM audit a WHERE a.template ="
                    + " templates.sha256)");
          }
        });
  }

  public void record(Caller caller, String action, String target) {
    insert(caller.tenant(), caller.subject(), action, target, null);
  }

  /** For what a grantee does that concerns the owner of a table. */
  public void recordFor(Tenant owner, Caller caller, String action, String target) {
    insert(owner, guest(caller), action, target, null);
  }

  public void ran(Caller caller, String action, String tables, String template) {
    ran(caller, action, tables, template, Map.of());
  }

  /**
   * {@code owners} are the tenants whose granted tables it reads, with the target that each one's
   * log gets.
   */
  public void ran(
      Caller caller, String action, String tables, String template, Map<Tenant, String> owners) {
    String digest = Ids.sha256(template);
    records.atomically(
        () -> {
          records.update(
              "INSERT INTO templates VALUES (?, ?) ON CONFLICT DO NOTHING",
              digest,
              Records.json(template));
          insert(caller.tenant(), caller.subject(), action, tables, digest);
          owners.forEach((owner, target) -> insert(owner, guest(caller), action, target, digest));
        });
  }

  private static String guest(Caller caller) {
    return caller.tenant().id() + "/" + caller.subject();
  }

  private void insert(
      Tenant tenant, String subject, String action, String target, @Nullable String template) {
    records.update(
        "INSERT INTO audit (tenant, at, subject, action, target, template) VALUES (?, ?, ?, ?, ?,"
            + " ?)",
        tenant.id(),
        Records.now(),
        subject,
        action,
        target,
        template);
    LOG.atInfo()
        .addKeyValue("tenant", tenant.id())
        .addKeyValue("subject", subject)
        .addKeyValue("target", target)
        .log(action);
  }

  /** The next entries, fewer if their templates are long. */
  List<AuditEntry> page(Tenant tenant, long after) {
    record Line(AuditEntry entry, @Nullable String digest) {}
    Map<String, String> templates = new HashMap<>();
    List<AuditEntry> page = new ArrayList<>();
    long characters = 0;
    for (Line line :
        records.list(
            "SELECT id, at, subject, action, target, template FROM audit WHERE tenant = ? AND id >"
                + " ? ORDER BY id LIMIT "
                + PAGE_ENTRIES,
            (row, n) ->
                new Line(
                    new AuditEntry(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        null),
                    row.getString(6)),
            tenant.id(),
            after)) {
      String template =
          line.digest == null ? null : templates.computeIfAbsent(line.digest, this::template);
      AuditEntry entry = line.entry;
      page.add(
          new AuditEntry(
              entry.id(), entry.at(), entry.subject(), entry.action(), entry.target(), template));
      characters += template == null ? 0 : template.length();
      if (characters > 4L * Limits.SQL_CHARACTERS) {
        break;
      }
    }
    return page;
  }

  /** The digest stands in for a template that was trimmed just as it ran again. */
  private String template(String digest) {
    return records
        .find(
            "SELECT template FROM templates WHERE sha256 = ?",
            (row, n) -> Records.parse(row.getString(1), String.class),
            digest)
        .orElse(digest);
  }
}
