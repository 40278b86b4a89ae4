package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Caller;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sql.type.SessionZone;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The simple and the extended query protocol, on a connection whose user is known. */
final class Session {
  private static final int LONGEST_MESSAGE = 16 << 20;
  private static final int MOST_NAMES = 1000;
  private static final int BUFFER_BYTES = 1 << 16;

  final Executor executor;
  private final OutputStream out;
  private final Replies replies;
  private final InsertBatch batch;
  private final Map<String, Prepared> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();
  private String reportedZone = "";

  /** A statement with its values, and how far its rows have been sent. */
  private static final class Portal {
    final Prepared prepared;
    final List<@Nullable Object> values;
    final Replies.Formats formats;
    final int bytes;
    @Nullable Outcome outcome;
    int sent;

    Portal(Prepared prepared, List<@Nullable Object> values, Replies.Formats formats, int bytes) {
      this.prepared = prepared;
      this.values = values;
      this.formats = formats;
      this.bytes = bytes;
    }
  }

  Session(
      Actions actions,
      Caller caller,
      Replies replies,
      OutputStream out,
      BooleanSupplier clientGone) {
    this.out = out;
    this.replies = replies;
    Commands commands =
        new Commands(
            actions.timeZone(),
            name ->
                statements
                    .keySet()
                    .removeIf(key -> name.equals("all") || key.equalsIgnoreCase(name)));
    this.executor = new Executor(actions, caller, commands, replies, clientGone);
    this.batch = new InsertBatch(executor, replies);
  }

  /** Returns when the client leaves, and throws a failure that ends the connection. */
  void serve(DataInputStream in) throws IOException {
    boolean skipping = false;
    ready();
    for (Message message = Message.read(in, LONGEST_MESSAGE);
        message.type != 'X';
        message = Message.read(in, LONGEST_MESSAGE)) {
      boolean ends = message.type == 'S' || (message.type == 'Q' && !skipping);
      try {
        if (!skipping) {
          handle(message);
        }
      } catch (RuntimeException | OutOfMemoryError e) {
        report(PgException.of(e));
        skipping = true;
      }
      if (ends) {
        skipping = false;
        ready();
      } else if (skipping || message.type == 'H' || replies.size() > BUFFER_BYTES) {
        flush();
      }
    }
  }

  private void handle(Message message) throws IOException {
    switch (message.type) {
      case 'Q' -> query(message.text());
      case 'P' -> {
        String name = message.text();
        keep(statements, name, new Prepared(message.text(), message.list(message::int32)));
        replies.send('1');
      }
      case 'B' -> bind(message);
      case 'D' -> describe(message.letter(), message.text());
      case 'E' -> execute(find(portals, message.text(), "34000"), message.int32());
      case 'C' -> {
        (message.letter() == 'S' ? statements : portals).remove(message.text());
        replies.send('3');
      }
      case 'S', 'H' -> batch.run();
      default -> throw PgException.violation();
    }
  }

  private void report(PgException failure) {
    batch.abandon();
    if (failure.fatal()) {
      throw failure;
    }
    executor.commands.failed();
    replies.error(executor.committed.explain(failure));
  }

  private void ready() throws IOException {
    executor.committed.sync();
    if (executor.commands.status == 'I') {
      portals.clear();
    }
    String zone = executor.commands.variables.show("timezone");
    if (!zone.equals(reportedZone)) {
      replies.parameter("TimeZone", zone);
      reportedZone = zone;
    }
    replies.ready(executor.commands.status);
    flush();
  }

  private void flush() throws IOException {
    if (batch.isEmpty()) {
      out.write(replies.take());
      out.flush();
    }
  }

  private void query(String text) throws IOException {
    batch.run();
    List<PgSql> parts = PgSql.split(text);
    if (parts.isEmpty()) {
      replies.send('I');
    }
    for (PgSql sql : parts) {
      if (StatementKind.of(sql.text) == StatementKind.INSERT) {
        batch.add(sql, List.of(), 0);
        continue;
      }
      batch.run();
      Outcome outcome = executor.run(sql, List.of());
      if (!outcome.fields().isEmpty()) {
        replies.describe(outcome.fields(), Replies.Formats.TEXT);
      }
      send(outcome, 0, outcome.rows().size(), Replies.Formats.TEXT);
    }
    batch.run();
  }

  private void bind(Message message) {
    String name = message.text();
    Prepared prepared = find(statements, message.text(), "26000");
    Replies.Formats formats = new Replies.Formats(message.list(message::int16));
    List<Optional<byte[]>> given = message.list(message::value);
    List<Integer> oids = prepared.parameterTypes(executor);
    if (given.size() != oids.size()) {
      throw new PgException(
          "42P02", "The statement has " + oids.size() + " parameters. Bind one value for each.");
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      values.add(given.get(i).isEmpty() ? null : read(i, oids.get(i), given.get(i).get(), formats));
    }
    keep(
        portals,
        name,
        new Portal(
            prepared, values, new Replies.Formats(message.list(message::int16)), message.length()));
    replies.send('2');
  }

  private Object read(int index, int oid, byte[] bytes, Replies.Formats formats) {
    return SessionZone.within(
        executor.commands.variables.zone(),
        () -> Arguments.read(index + 1, oid, bytes, formats.binary(index)));
  }

  private void describe(char what, String name) {
    if (what == 'S') {
      Prepared prepared = find(statements, name, "26000");
      List<Integer> parameters = prepared.parameterTypes(executor);
      prepared.announced = prepared.fields(executor);
      replies.parameterTypes(parameters);
      replies.describe(prepared.announced, Replies.Formats.TEXT);
      return;
    }
    Portal portal = find(portals, name, "34000");
    PgSql sql = portal.prepared.sql;
    // An answer's own types are exact, whatever the parameters' are.
    if (sql != null && Executor.isQuery(sql) && portal.outcome == null) {
      batch.run();
      portal.outcome = executor.run(sql, portal.values);
    }
    portal.prepared.announced =
        portal.outcome != null ? portal.outcome.fields() : portal.prepared.fields(executor);
    replies.describe(portal.prepared.announced, portal.formats);
  }

  private void execute(Portal portal, int mostRows) throws IOException {
    PgSql sql = portal.prepared.sql;
    if (sql == null) {
      replies.send('I');
      return;
    } else if (portal.outcome == null && StatementKind.of(sql.text) == StatementKind.INSERT) {
      batch.add(sql, portal.values, portal.bytes);
      portal.outcome = Outcome.done("INSERT 0 0");
      return;
    }
    batch.run();
    if (portal.outcome == null) {
      Outcome outcome = executor.run(sql, portal.values);
      List<Replies.Field> announced = portal.prepared.announced;
      portal.outcome = announced == null ? outcome : outcome.as(announced);
    }
    int from = portal.sent;
    int left = portal.outcome.rows().size() - from;
    portal.sent += mostRows > 0 ? Math.min(mostRows, left) : left;
    send(portal.outcome, from, portal.sent, portal.formats);
  }

  private void send(Outcome outcome, int from, int to, Replies.Formats formats) throws IOException {
    for (List<@Nullable Object> row : outcome.rows().subList(from, to)) {
      replies.row(row, outcome.fields(), formats);
      if (replies.size() > BUFFER_BYTES) {
        flush();
      }
    }
    if (to < outcome.rows().size()) {
      replies.send('s');
    } else {
      replies.complete(
          outcome.tag() + (outcome.tag().equals(Outcome.QUERY) ? " " + (to - from) : ""));
    }
  }

  private static <T> T find(Map<String, T> named, String name, String state) {
    T found = named.get(name);
    if (found == null) {
      throw new PgException(state, "There is no such statement or portal. Prepare it again.");
    }
    return found;
  }

  private static <T> void keep(Map<String, T> named, String name, T value) {
    if (named.size() >= MOST_NAMES && !named.containsKey(name)) {
      throw new PgException(
          "54000", "The connection has " + MOST_NAMES + " statements or portals open. Close some.");
    }
    named.put(name, value);
  }
}
