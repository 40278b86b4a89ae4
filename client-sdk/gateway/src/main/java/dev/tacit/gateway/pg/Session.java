package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Caller;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sql.type.SessionZone;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The simple and the extended query protocol, on a connection whose user is known. */
final class Session {
  private static final int BUFFER_BYTES = 1 << 16;

  final Executor executor;
  private final Actions actions;
  private final Commands commands;
  private final TransactionBlock block;
  private final DataInputStream in;
  private final OutputStream out;
  private final Replies replies;
  private final InsertBatch batch;
  private final Named<Portal> portals;
  private String reportedZone = "";

  /** A connection's two ends. */
  record Wire(DataInputStream in, OutputStream out, Replies replies, BooleanSupplier clientGone) {}

  Session(Actions shared, Variables variables, AdvisoryLocks.Holder locks, Wire wire) {
    Caller caller = variables.login().caller();
    this.in = wire.in;
    this.out = wire.out;
    this.replies = wire.replies;
    this.actions = shared.connect(caller.user());
    this.commands =
        new Commands(
            variables,
            locks,
            sql ->
                actions.control(
                    caller,
                    sql,
                    new ChangeListener() {
                      @Override
                      public void note(String sentence) {
                        replies.notice(sentence);
                      }
                    }));
    this.block = commands.block;
    this.portals = commands.portals.named;
    this.executor = new Executor(actions, caller, commands, replies, wire.clientGone);
    this.batch = new InsertBatch(executor, replies);
  }

  /** Returns when the client leaves, and throws a failure that ends the connection. */
  void serve() throws IOException {
    try {
      converse();
    } finally {
      commands.endTransaction();
      commands.discardAll();
      actions.disconnect();
    }
  }

  private void converse() throws IOException {
    boolean skipping = false;
    ready();
    for (Message message = Message.read(in, Message.LONGEST);
        message.type != 'X';
        message = Message.read(in, Message.LONGEST)) {
      boolean ends = message.type == 'S' || (message.type == 'Q' && !skipping);
      try {
        if (!skipping) {
          handle(message);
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

  private void handle(Message message) throws IOException {
    switch (message.type) {
      case 'Q' -> query(message.text());
      case 'P' -> {
        String name = message.text();
        commands.statements.put(name, Prepared.parse(message.text(), message.list(message::int32)));
        replies.send('1');
      }
      case 'B' -> bind(message);
      case 'D' -> describe(message.letter(), message.text());
      case 'E' -> execute(portals.find(message.text()), message.int32());
      case 'C' -> {
        (message.letter() == 'S' ? commands.statements : portals).remove(message.text());
        replies.send('3');
      }
      // The rest of a COPY that has failed.
      case 'd', 'c', 'f' -> {}
      case 'S' -> batch.runLast();
      case 'H' -> batch.run();
      default -> throw PgException.violation();
    }
  }

  private void report(PgException failure) {
    batch.abandon();
    commands.portals.failed();
    if (failure.fatal()) {
      throw failure;
    }
    block.failed();
    replies.error(failure);
  }

  private void ready() throws IOException {

    if (block.status == 'I') {
      commands.endTransaction();
    }
    String zone = commands.variables.value("timezone");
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
      boolean followed = !sql.equals(parts.get(parts.size() - 1));
      if (sql.verb().equals("COPY")) {
        copy(sql, followed);
        continue;
      }
      if (Executor.isChange(sql) && followed) {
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

  /** With {@code followed}, more statements may belong to its transaction. */
  private void copy(PgSql sql, boolean followed) throws IOException {
    block.requireUsable(sql);
    CopyStatement copy = new CopyStatement(sql);
    long rows;
    if (copy.fromClient) {
      commands.requireWritable();
      if (followed) {
        block.ensure();
      }
      List<Replies.Field> fields = executor.fields(copy.query, List.of());
      replies.copy('G', copy.binary, fields.size());
      flush();
      rows = new CopyIn(in).store(copy, fields, executor);
    } else {
      try (Cursor cursor = executor.open(copy.query, List.of())) {
        CopyOut writer = new CopyOut(copy, cursor.fields(), replies);
        rows = forRows(cursor, Long.MAX_VALUE, writer::row);
        writer.end();
      }
    }
    replies.complete("COPY " + rows);
  }

  private void bind(Message message) {
    String name = message.text();
    Prepared prepared = commands.statements.find(message.text());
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
    portals.put(
        name,
        new Portal(
            prepared, values, new Replies.Formats(message.list(message::int16)), message.length()));
    replies.send('2');
  }

  private Object read(int index, int oid, byte[] bytes, Replies.Formats formats) {
    return SessionZone.within(
        commands.variables.zone(),
        () -> Arguments.read("Parameter $" + (index + 1), oid, bytes, formats.binary(index)));
  }

  private void describe(char what, String name) {
    if (what == 'S') {
      Prepared prepared = commands.statements.find(name);
      List<Integer> parameters = prepared.parameterTypes(executor);
      prepared.announced = prepared.fields(executor);
      replies.parameterTypes(parameters);
      replies.describe(prepared.announced, Replies.Formats.TEXT);
      return;
    }
    Portal portal = portals.find(name);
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
  private boolean syncFollows() throws IOException {
    in.mark(1);
    int type = in.read();
    in.reset();
    return type == 'S';
  }

  private void execute(Portal portal, int mostRows) throws IOException {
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
    if (portal.cursor == null && sql.verb().equals("COPY")) {
      portal.cursor = new Cursor(Outcome.done("COPY 0"), null);
      copy(sql, true);
      return;
    } else if (portal.cursor == null) {
      if (Executor.isChange(sql) && !syncFollows()) {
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
    long sent =
        forRows(
            cursor,
            mostRows,
            row -> {
              if (!cursor.fields().isEmpty()) {
                replies.row(row, cursor.fields(), formats);
              }
            });
    if (cursor.hasRow() || cursor.later() != null) {
      replies.send('s');
    } else {
      replies.complete(cursor.tag(sent));
    }
  }

  /** Returns how many there were. */
  private long forRows(Cursor cursor, long most, Consumer<List<@Nullable Object>> write)
      throws IOException {
    long sent = 0;
    executor.watch(cursor.later());
    try {
      while (sent < most && (cursor.hasRow() || cursor.later() != null)) {
        if (cursor.hasRow()) {
          write.accept(cursor.nextRow());
          sent++;
        } else {
          flush();
          cursor.turnTo(executor.nextPage(Objects.requireNonNull(cursor.later())));
        }
        if (replies.size() > BUFFER_BYTES) {
          flush();
        }
      }
    } finally {
      executor.watch(null);
    }
    return sent;
  }
}
