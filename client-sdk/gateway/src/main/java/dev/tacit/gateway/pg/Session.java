package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Caller;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sql.type.SessionZone;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The simple and the extended query protocol, on a connection whose user is known. */
final class Session {
  private static final int LONGEST_MESSAGE = 16 << 20;
  private static final int MOST_NAMES = 1000;
  private static final int BUFFER_BYTES = 1 << 16;

  final Executor executor;
  private final Actions actions;
  private final TransactionBlock block;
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
    @Nullable Cursor cursor;

    Portal(Prepared prepared, List<@Nullable Object> values, Replies.Formats formats, int bytes) {
      this.prepared = prepared;
      this.values = values;
      this.formats = formats;
      this.bytes = bytes;
    }

    void close() {
      if (cursor != null) {
        cursor.close();
      }
    }
  }

  Session(
      Actions shared,
      Caller caller,
      Replies replies,
      OutputStream out,
      BooleanSupplier clientGone) {
    this.out = out;
    this.actions = shared.connect();
    Variables variables = new Variables(actions.timeZone(), actions.maxRead());
    this.replies = replies;
    this.block =
        new TransactionBlock(
            sql ->
                actions.control(
                    caller,
                    sql,
                    new ChangeListener() {
                      @Override
                      public void note(String sentence) {
                        replies.notice(sentence);
                      }
                    }),
            variables);
    Commands commands =
        new Commands(
            variables,
            block,
            name ->
                statements
                    .keySet()
                    .removeIf(key -> name.equals("all") || key.equalsIgnoreCase(name)));
    this.executor = new Executor(actions, caller, commands, replies, clientGone);
    this.batch = new InsertBatch(executor, replies);
  }

  /** Returns when the client leaves, and throws a failure that ends the connection. */
  void serve(DataInputStream in) throws IOException {
    try {
      converse(in);
    } finally {
      closePortals();
      actions.disconnect();
    }
  }

  private void closePortals() {
    portals.values().forEach(Portal::close);
    portals.clear();
  }

  private void closePortal(String name) {
    Optional.ofNullable(portals.remove(name)).ifPresent(Portal::close);
  }

  private void converse(DataInputStream in) throws IOException {
    boolean skipping = false;
    ready();
    for (Message message = Message.read(in, LONGEST_MESSAGE);
        message.type != 'X';
        message = Message.read(in, LONGEST_MESSAGE)) {
      boolean ends = message.type == 'S' || (message.type == 'Q' && !skipping);
      try {
        if (!skipping) {
          handle(message, in);
        }
        if (ends) {
          block.sync();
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

  private void handle(Message message, DataInputStream in) throws IOException {
    switch (message.type) {
      case 'Q' -> query(message.text());
      case 'P' -> {
        String name = message.text();
        keep(statements, name, new Prepared(message.text(), message.list(message::int32)));
        replies.send('1');
      }
      case 'B' -> bind(message);
      case 'D' -> describe(message.letter(), message.text());
      case 'E' -> execute(find(portals, message.text(), "34000"), message.int32(), in);
      case 'C' -> {
        if (message.letter() == 'S') {
          statements.remove(message.text());
        } else {
          closePortal(message.text());
        }
        replies.send('3');
      }
      case 'S' -> batch.runLast();
      case 'H' -> batch.run();
      default -> throw PgException.violation();
    }
  }

  private void report(PgException failure) {
    batch.abandon();
    closePortals();
    if (failure.fatal()) {
      throw failure;
    }
    block.failed();
    replies.error(failure);
  }

  private void ready() throws IOException {

    if (block.status == 'I') {
      closePortals();
    }
    String zone = executor.commands.variables.show("timezone");
    if (!zone.equals(reportedZone)) {
      replies.parameter("TimeZone", zone);
      reportedZone = zone;
    }
    replies.ready(block.status);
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
      if (InsertBatch.takes(sql)) {
        batch.add(sql, List.of(), 0);
        continue;
      }
      batch.run();
      if (Executor.isChange(sql) && !sql.equals(parts.get(parts.size() - 1))) {
        block.ensure();
      }
      try (Cursor cursor = executor.open(sql, List.of())) {
        if (!cursor.fields().isEmpty()) {
          replies.describe(cursor.fields(), Replies.Formats.TEXT);
        }
        send(cursor, Long.MAX_VALUE, Replies.Formats.TEXT);
      }
    }
    batch.runLast();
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
    closePortal(name);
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
    if (sql != null && Executor.isQuery(sql) && portal.cursor == null) {
      batch.run();
      portal.cursor = executor.open(sql, portal.values);
    }
    portal.prepared.announced =
        portal.cursor != null ? portal.cursor.fields() : portal.prepared.fields(executor);
    replies.describe(portal.prepared.announced, portal.formats);
  }

  /** A change that is alone commits by itself, and so is repeated after a conflict. */
  private static boolean syncFollows(DataInputStream in) throws IOException {
    in.mark(1);
    int type = in.read();
    in.reset();
    return type == 'S';
  }

  private void execute(Portal portal, int mostRows, DataInputStream in) throws IOException {
    PgSql sql = portal.prepared.sql;
    if (sql == null) {
      replies.send('I');
      return;
    } else if (portal.cursor == null && InsertBatch.takes(sql)) {
      batch.add(sql, portal.values, portal.bytes);
      portal.cursor = new Cursor(Outcome.done("INSERT 0 0"), null);
      return;
    }
    batch.run();
    if (portal.cursor == null) {
      if (Executor.isChange(sql) && !syncFollows(in)) {
        block.ensure();
      }
      portal.cursor = executor.open(sql, portal.values);
      if (portal.prepared.announced != null) {
        portal.cursor.declare(portal.prepared.announced);
      }
    }
    send(portal.cursor, mostRows > 0 ? mostRows : Long.MAX_VALUE, portal.formats);
  }

  private void send(Cursor cursor, long mostRows, Replies.Formats formats) throws IOException {
    long sent = 0;
    executor.watch(cursor.later);
    try {
      while (sent < mostRows && (cursor.hasRow() || cursor.later != null)) {
        if (cursor.hasRow()) {
          replies.row(cursor.nextRow(), cursor.fields(), formats);
          sent++;
        } else {
          flush();
          cursor.turnTo(executor.nextPage(Objects.requireNonNull(cursor.later)));
        }
        if (replies.size() > BUFFER_BYTES) {
          flush();
        }
      }
    } finally {
      executor.watch(null);
    }
    if (cursor.hasRow() || cursor.later != null) {
      replies.send('s');
    } else {
      replies.complete(cursor.tag(sent));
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
