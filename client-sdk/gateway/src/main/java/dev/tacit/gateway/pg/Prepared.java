package dev.tacit.gateway.pg;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement from a Parse message, with the types of its parameters. */
final class Prepared {
  private static final int UNKNOWN_OID = 705;

  /** Null for an empty statement. */
  final @Nullable PgSql sql;

  private final List<Integer> declared = new ArrayList<>();

  /** As in PostgreSQL, a statement keeps the types of its parameters. */
  private @Nullable List<Integer> settled;

  /** The columns that the client was last told of, by which it reads later answers. */
  @Nullable List<Replies.Field> announced;

  static Prepared parse(String text, List<Integer> oids) {
    List<PgSql> statements = PgSql.split(text);
    if (statements.size() > 1) {
      throw new PgException(
          "42601", "A prepared statement is one statement. Send them one by one.");
    }
    return new Prepared(statements.isEmpty() ? null : statements.get(0), oids);
  }

  Prepared(@Nullable PgSql sql, List<Integer> oids) {
    this.sql = sql;
    oids.forEach(oid -> declared.add(oid == UNKNOWN_OID ? 0 : oid));
    while (sql != null && declared.size() < sql.parameters()) {
      declared.add(0);
    }
  }

  /**
   * Each parameter's OID: as declared, or else by its column. The statement is described whatever
   * is declared, since drivers declare by the values, and that must not show in the requests.
   */
  List<Integer> parameterTypes(Executor executor) {
    if (settled == null) {
      settled = describeParameters(executor);
    }
    return settled;
  }

  private List<Integer> describeParameters(Executor executor) {
    List<Integer> oids = new ArrayList<>(declared);
    if (sql != null && !oids.isEmpty() && Executor.isForTables(sql.subject())) {
      List<@Nullable DataType> types = types(sql.subject(), executor);
      for (int mark = 0; mark < Math.min(types.size(), sql.marks.size()); mark++) {
        int index = sql.marks.get(mark);
        DataType type = types.get(mark);
        if (oids.get(index) == 0 && type != null) {
          oids.set(
              index, sql.lists.contains(index) ? PgType.of(type).arrayOid : PgType.of(type).oid);
        }
      }
    }
    for (int index = 0; index < oids.size(); index++) {
      if (oids.get(index) == 0) {
        boolean list = sql != null && sql.lists.contains(index);
        oids.set(index, list ? PgType.TEXT.arrayOid : PgType.TEXT.oid);
      }
    }
    return oids;
  }

  private List<@Nullable DataType> types(PgSql statement, Executor executor) {
    try {
      return executor.describe(statement, samples()).parameterTypes();
    } catch (TacitException e) {
      // A sample may not suit where the value will. If the statement is at fault, its run says so.
      if (e.code().httpStatus() != 400) {
        throw e;
      }
      return List.of();
    }
  }

  List<Replies.Field> fields(Executor executor) {
    return sql == null ? List.of() : executor.fields(sql, samples());
  }

  /** A value of each declared type. */
  private List<@Nullable Object> samples() {
    List<@Nullable Object> samples = new ArrayList<>();
    for (int oid : declared) {
      PgType type = oid == 0 ? PgType.TEXT : PgType.ofParameter(oid);
      samples.add(
          switch (oid == type.oid ? type : PgType.TEXT) {
            case BOOL -> true;
            case INT2, INT4, INT8, OID -> 1L;
            case FLOAT4, FLOAT8, NUMERIC -> new BigDecimal("0.5");
            case DATE -> LocalDate.EPOCH;
            case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
            case TIMESTAMPTZ -> Instant.EPOCH;
            case TIME -> LocalTime.MIDNIGHT;
            case INTERVAL -> Duration.ZERO;
            case BYTEA -> new byte[0];
            default -> null;
          });
    }
    return samples;
  }
}
