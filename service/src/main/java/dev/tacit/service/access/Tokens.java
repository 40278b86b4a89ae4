package dev.tacit.service.access;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** API tokens. Each is 256 random bits, so a plain SHA-256 is all that need be stored. */
@Component
class Tokens {
  private static final String PREFIX = "tacit_";
  private static final int MAX_DAYS = 36_500;
  private static final int MAX_TOKENS = 10_000;
  private static final String SELECT =
      "SELECT id, tenant, name, role, created, expires FROM tokens WHERE ";

  private final Records records;
  private final Tenants tenants;
  private final Audit audit;

  Tokens(Records records, Tenants tenants, Audit audit) {
    this.records = records;
    this.tenants = tenants;
    this.audit = audit;
  }

  Token create(Caller caller, Tenant tenant, TokenRequest request) {
    Bodies.require(
        request.name() != null
            && request.name().matches("[\\p{L}\\p{N}_.@-]{1,128}")
            && request.role() != null,
        "A token has a role, and a name of up to 128 letters, digits and any of _.@- . Give both.");
    Integer days = request.days();
    Bodies.require(
        days == null || (days >= 1 && days <= MAX_DAYS),
        "A token lasts from 1 to " + MAX_DAYS + " days. Give such a number, or none.");
    Instant now = Instant.ofEpochMilli(Records.now());
    Instant expires = days == null ? null : now.plus(Duration.ofDays(days));
    String id = Ids.random().substring(0, 16);
    String secret = PREFIX + Ids.random() + Ids.random();
    return tenants.change(
        tenant,
        version -> {
          if (records
                  .number("SELECT COUNT(*) FROM tokens WHERE tenant = ?", tenant.id())
                  .orElseThrow()
              >= MAX_TOKENS) {
            throw new TacitException(
                ErrorCode.LIMIT_EXCEEDED,
                "The tenant is at the limit of " + MAX_TOKENS + " tokens. Revoke some.");
          }
          records.update(
              "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, CAST(? AS BIGINT))",
              id,
              Ids.sha256(secret),
              tenant.id(),
              request.name(),
              request.role().name(),
              now.toEpochMilli(),
              expires == null ? null : expires.toEpochMilli());
          audit.record(
              actingIn(tenant, caller),
              "create-token",
              id + " " + request.name() + " " + request.role());
          return new Token(id, tenant.id(), request.name(), request.role(), now, expires, secret);
        });
  }

  List<Token> list(Tenant tenant) {
    return records.list(
        SELECT + "tenant = ? ORDER BY created, id", (row, n) -> token(row), tenant.id());
  }

  void revoke(Caller caller, Tenant tenant, String id) {
    records.atomically(
        () -> {
          if (!id.matches("[0-9a-f]{16}")
              || records.update("DELETE FROM tokens WHERE id = ? AND tenant = ?", id, tenant.id())
                  == 0) {
            throw new TacitException(
                ErrorCode.NOT_FOUND,
                "Tenant "
                    + tenant.id()
                    + " has no token with that id. List them with `tacit admin token`.");
          }
          audit.record(actingIn(tenant, caller), "revoke-token", id);
        });
  }

  /** Asks the catalog on every request, so that a revocation holds at once on every replica. */
  Optional<Caller> bearer(String secret) {
    return records
        .find(
            SELECT + "sha256 = ? AND (expires IS NULL OR expires > ?)",
            (row, n) -> token(row),
            Ids.sha256(secret),
            Records.now())
        .map(
            token -> new Caller(new Tenant(token.tenant()), "token:" + token.name(), token.role()));
  }

  static boolean looksLikeOne(String secret) {
    return secret.startsWith(PREFIX);
  }

  /** What the operator does to a tenant belongs in that tenant's log. */
  private static Caller actingIn(Tenant tenant, Caller caller) {
    return new Caller(tenant, caller.subject(), caller.role());
  }

  private static Token token(ResultSet row) throws SQLException {
    return new Token(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        AccessRole.valueOf(row.getString(4)),
        Instant.ofEpochMilli(row.getLong(5)),
        row.getObject(6) == null ? null : Instant.ofEpochMilli(row.getLong(6)),
        null);
  }
}
