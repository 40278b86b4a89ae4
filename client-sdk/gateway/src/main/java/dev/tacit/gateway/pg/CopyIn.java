package dev.tacit.gateway.pg;

import dev.tacit.sdk.Insertion;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.type.SessionZone;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores the rows of a COPY from the client, as INSERTs of one transaction. */
final class CopyIn extends InputStream {
  private static final int BATCH_VALUES = 500_000;
  private static final int BATCH_BYTES = 32 << 20;

  private final DataInputStream messages;
  private ByteBuffer data = ByteBuffer.allocate(0);
  private boolean done;

  CopyIn(DataInputStream messages) {
    this.messages = messages;
  }

  /** Returns the number of rows. */
  long store(CopyStatement copy, List<Replies.Field> fields, Executor executor) throws IOException {
    PgSql insert =
        PgSql.of(
            "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)"
                .formatted(
                    copy.table,
                    fields.stream()
                        .map(field -> SqlWriter.name(field.name()))
                        .collect(Collectors.joining(", ")),
                    String.join(", ", Collections.nCopies(fields.size(), "?"))));
    CopyReader reader = new CopyReader(copy, fields, this);
    long stored = 0;
    for (boolean more = true; more; ) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      more =
          SessionZone.within(
              executor.commands.variables.zone(), () -> fill(rows, reader, fields.size()));
      if (more) {
        executor.commands.block.ensure();
      }
      if (!rows.isEmpty()) {
        executor.insert(insert, List.of(new Insertion(insert.text, rows)));
      }
      stored += rows.size();
    }
    return stored;
  }

  /** Returns whether rows may follow. */
  private static boolean fill(List<List<@Nullable Object>> rows, CopyReader reader, int columns) {
    try {
      for (long bytes = 0;
          bytes < BATCH_BYTES && rows.size() * columns < BATCH_VALUES;
          bytes += reader.bytes) {
        List<@Nullable Object> row = reader.next();
        if (row == null) {
          return false;
        }
        rows.add(row);
      }
      return true;
    } catch (IOException e) {
      throw new PgException(
          "08006", "The connection broke during COPY, which stored nothing. Run it again.");
    }
  }

  @Override
  public int read() throws IOException {
    return hasData() ? Byte.toUnsignedInt(data.get()) : -1;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length > 0 && !hasData()) {
      return -1;
    }
    int count = Math.min(length, data.remaining());
    data.get(buffer, offset, count);
    return count;
  }

  private boolean hasData() throws IOException {
    while (!done && !data.hasRemaining()) {
      Message message = Message.read(messages, Message.LONGEST);
      switch (message.type) {
        case 'd' -> data = message.rest();
        case 'c' -> done = true;
        case 'f' ->
            throw new PgException("57014", "The client gave up the COPY, which stored nothing.");
        // A client may send these before it learns that its statement was a COPY.
        case 'H', 'S' -> {}
        default -> throw PgException.violation();
      }
    }
    return !done;
  }
}
