package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.SqlText.Token;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection's portals. As in PostgreSQL, a cursor of SQL is one of them. */
final class Portals {
  private static final Set<String> VERBS = Set.of("DECLARE", "FETCH", "MOVE", "CLOSE");

  final Named<Portal> named = new Named<>("34000", Portal::close);

  /** A DECLARE statement. */
  record Declaration(String name, boolean held, PgSql query) {
    static Declaration of(PgSql sql) {
      Words words = new Words(sql);
      words.take();
      String name = words.take().value();
      words.accept("INSENSITIVE", "ASENSITIVE");
      if (words.accept("NO")) {
        words.expect("SCROLL");
      } else if (words.sees("SCROLL", "BINARY")) {
        throw PgException.unsupported(
            "A cursor only goes forward, and the driver chooses its rows' form. Leave out SCROLL"
                + " and BINARY.");
      }
      words.expect("CURSOR");
      boolean held = words.sees("WITH");
      if (words.accept("WITH", "WITHOUT")) {
        words.expect("HOLD");
      }
      words.expect("FOR");
      return new Declaration(name, held, words.rest());
    }
  }

  /** A FETCH or MOVE statement. */
  private record Advance(String name, long rows) {
    static Advance of(PgSql sql) {
      Words words = new Words(sql);
      words.take();
      words.accept("NEXT", "FORWARD");
      if (words.sees("PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE", "BACKWARD", "-", "0")) {
        throw new PgException(
            "55000", "A cursor only goes forward. Use NEXT, FORWARD with a count, or ALL.");
      }
      long rows = words.accept("ALL") ? Long.MAX_VALUE : 1;
      words.accept("FROM", "IN");
      Token name = words.take();
      if (name.text().matches("\\d{1,18}")) {
        rows = Long.parseLong(name.text());
        words.accept("FROM", "IN");
        name = words.take();
      }
      words.end();
      return new Advance(name.value(), rows);
    }
  }

  static boolean covers(PgSql sql) {
    return VERBS.contains(sql.verb());
  }

  List<Replies.Field> fields(PgSql sql) {
    return sql.verb().equals("FETCH") ? cursor(Advance.of(sql).name).fields() : List.of();
  }

  Cursor run(PgSql sql, List<@Nullable Object> values, Executor executor) {
    if (sql.verb().equals("DECLARE")) {
      declare(Declaration.of(sql), values, executor);
      return new Cursor(Outcome.done("DECLARE CURSOR"), null);
    } else if (sql.verb().equals("CLOSE")) {
      return new Cursor(Outcome.done(close(sql)), null);
    }
    Advance advance = Advance.of(sql);
    return cursor(advance.name).next(advance.rows, sql.verb());
  }

  private void declare(Declaration declared, List<@Nullable Object> values, Executor executor) {
    if (!Executor.isQuery(declared.query)) {
      throw new PgException("42601", "A cursor is for a query. Write SELECT after FOR.");
    } else if (!declared.held && executor.commands.block.status == 'I') {
      throw new PgException(
          "25P01",
          "A cursor lasts as long as its transaction. Run BEGIN first, or declare it WITH HOLD.");
    } else if (named.has(declared.name)) {
      throw new PgException("42P03", "A cursor has that name. Close it, or choose another.");
    }
    Portal portal =
        new Portal(new Prepared(declared.query, List.of()), values, Replies.Formats.TEXT, 0);
    portal.cursor = executor.open(declared.query, values);
    portal.held = declared.held;
    named.put(declared.name, portal);
    executor.commands.variables.undo.add(() -> named.remove(declared.name));
  }

  private String close(PgSql sql) {
    Words words = new Words(sql);
    words.take();
    Token name = words.take();
    words.end();
    if (name.is("ALL")) {
      closeAll();
      return "CLOSE CURSOR ALL";
    }
    named.find(name.value());
    named.remove(name.value());
    return "CLOSE CURSOR";
  }

  private Cursor cursor(String name) {
    Cursor cursor = named.find(name).cursor;
    if (cursor == null) {
      throw new PgException("55000", "That portal has not run. Execute it first.");
    }
    return cursor;
  }

  void closeAll() {
    named.removeIf((name, portal) -> true);
  }

  /** A held one goes too if it still fetches pages, since the failure may have been its own. */
  void failed() {
    named.removeIf(
        (name, portal) -> !portal.held || (portal.cursor != null && portal.cursor.later() != null));
  }

  void endTransaction() {
    named.removeIf((name, portal) -> !portal.held);
  }
}
