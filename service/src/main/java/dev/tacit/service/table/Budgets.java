package dev.tacit.service.table;

import dev.tacit.planner.restricted.DiscreteLaplace;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Spending;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.Values;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.math.BigDecimal;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * What each tenant has spent on each table with noise. It lasts through changes of the terms and of
 * the rows, until the table is dropped.
 */
@Component
public class Budgets {
  /** Longer than any job. A request that is repeated after that spends again. */
  private static final Duration REQUEST_LIFE = Duration.ofDays(7);

  private static final String KEY = "tenant = ? AND owner = ? AND lookup_name = ?";

  private final Records records;
  private final SecureRandom random = new SecureRandom();

  /** A request that has been paid for, with the seed of its noise. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Paid(Spending spending, byte[] seed) {
    @Override
    public String toString() {
      return "Paid[redacted]";
    }
  }

  public Budgets(Records records, BackgroundTasks background) {
    this.records = records;
    background.every(
        Duration.ofHours(1),
        "forget paid requests",
        () ->
            records.update(
                "DELETE FROM paid_requests WHERE at < ?", Records.now() - REQUEST_LIFE.toMillis()));
  }

  /**
   * Pays for a request, alone among all replicas, unless it is a repeat.
   *
   * @param table as the tenant sees it
   * @param request a digest of all of it
   * @return empty for a repeat
   */
  public Optional<Spending> spend(
      Tenant tenant, String table, RowProtection.Noisy noise, String request) {
    TableName own = TableName.of(tenant, table);
    byte[] seed = new byte[DiscreteLaplace.SEED_BYTES];
    random.nextBytes(seed);
    return records.transaction(
        () -> {
          if (records.update(
                  "INSERT INTO paid_requests VALUES (?, ?, ?, ?, '') ON CONFLICT DO NOTHING",
                  tenant.id(),
                  request,
                  Records.now(),
                  HexFormat.of().formatHex(seed))
              == 0) {
            return Optional.empty();
          }
          open(tenant, own);
          long cost = units(noise.epsilon());
          boolean afforded =
              records.update(
                      "UPDATE allowances SET spent = spent + ? WHERE spent <= ? AND " + KEY,
                      cost,
                      units(noise.budget()) - cost,
                      tenant.id(),
                      own.owner().id(),
                      own.lookupName())
                  == 1;
          Spending spending =
              new Spending(
                  table,
                  noise.epsilon(),
                  Values.shortest(
                      noise.budget().subtract(spent(tenant, own)).max(BigDecimal.ZERO)));
          if (!afforded) {
            throw new TacitException(
                ErrorCode.BUDGET_SPENT,
                "The privacy budget of %s for %s is spent: %s of %s is left, and a step needs %s. An admin of %s can renew it with a higher budget in %s."
                    .formatted(
                        tenant.id(),
                        table,
                        spending.left().toPlainString(),
                        noise.budget().toPlainString(),
                        noise.epsilon().toPlainString(),
                        own.owner().id(),
                        own.owner().equals(tenant)
                            ? "`tacit policy`"
                            : "`tacit admin grant "
                                + own.name()
                                + " "
                                + tenant.id()
                                + " --budget B`, and in `tacit policy` if the table has one"));
          }
          records.update(
              "UPDATE paid_requests SET spending = ? WHERE tenant = ? AND request = ?",
              Records.json(spending),
              tenant.id(),
              request);
          return Optional.of(spending);
        });
  }

  /** It must have been paid for. */
  public Paid paid(Tenant tenant, String request) {
    return records
        .find(
            "SELECT spending, seed FROM paid_requests WHERE tenant = ? AND request = ?",
            (row, n) ->
                new Paid(
                    Records.parse(row.getString(1), Spending.class),
                    HexFormat.of().parseHex(row.getString(2))),
            tenant.id(),
            request)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.STALE_PLAN,
                    "The request is too old to run. Plan the template again."));
  }

  BigDecimal spent(Tenant tenant, TableName table) {
    return Values.shortest(
        BigDecimal.valueOf(
            records
                .number(
                    "SELECT spent FROM allowances WHERE " + KEY,
                    tenant.id(),
                    table.owner().id(),
                    table.lookupName())
                .orElse(0L),
            RowProtection.Noisy.PLACES));
  }

  /** For a table that is dropped. */
  void reset(Tenant owner, String table) {
    records.update(
        "DELETE FROM allowances WHERE owner = ? AND lookup_name = ?",
        owner.id(),
        Catalog.lookupName(table));
  }

  private void open(Tenant tenant, TableName table) {
    records.update(
        "INSERT INTO allowances VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING",
        tenant.id(),
        table.owner().id(),
        table.lookupName());
  }

  private static long units(BigDecimal epsilon) {
    return epsilon.movePointRight(RowProtection.Noisy.PLACES).longValueExact();
  }
}
