package dev.tacit.gateway.pg;

import dev.tacit.sdk.Insertion;
import dev.tacit.sdk.StatementKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds back INSERTs that differ only in their values until something else comes, and makes them
 * one change, so that they are checked and encrypted together.
 */
final class InsertBatch {
  private static final int MOST_TOKENS = 4_000_000;
  private static final int MOST_BYTES = 128 << 20;

  private final Executor executor;
  private final Replies replies;
  private final List<Runs> held = new ArrayList<>();

  /** For each run, the replies that come before its own. */
  private final List<byte[]> preceding = new ArrayList<>();

  private @Nullable PgSql first;
  private long tokens;
  private long bytes;

  /** Runs of one text, which is parsed once. */
  private record Runs(String sql, List<List<@Nullable Object>> argumentLists) {}

  InsertBatch(Executor executor, Replies replies) {
    this.executor = executor;
    this.replies = replies;
  }

  boolean isEmpty() {
    return first == null;
  }

  static boolean takes(PgSql sql) {
    return StatementKind.of(sql.text) == StatementKind.INSERT && !sql.returnsRows;
  }

  /** {@code valueBytes} is the size of the values as they were sent. */
  void add(PgSql insert, List<@Nullable Object> values, int valueBytes) {
    if (first != null && !first.head().equals(insert.head())) {
      run();
    }
    if (tokens > MOST_TOKENS || bytes > MOST_BYTES) {
      throw new PgException(
          "54000",
          "The batch has over %d words and symbols, or over %d MiB. Cut it up, or load the rows as a file."
              .formatted(MOST_TOKENS, MOST_BYTES >> 20));
    }
    List<@Nullable Object> arguments = insert.arrange(values);
    if (held.isEmpty() || !held.get(held.size() - 1).sql.equals(insert.text)) {
      held.add(new Runs(insert.text, new ArrayList<>()));
      bytes += insert.text.length();
    }
    held.get(held.size() - 1).argumentLists.add(arguments);
    preceding.add(replies.take());
    tokens += insert.tokens.size();
    bytes += valueBytes;
    first = first == null ? insert : first;
  }

  /** Before another statement, which is to be in one transaction with them. */
  void run() {
    if (first != null) {
      executor.commands.block.ensure();
      runLast();
    }
  }

  /** When no statement follows. */
  void runLast() {
    if (first == null) {
      return;
    }
    byte[] following = replies.take();
    List<Outcome> outcomes =
        executor.insert(
            first, held.stream().map(runs -> new Insertion(runs.sql, runs.argumentLists)).toList());
    for (int i = 0; i < outcomes.size(); i++) {
      replies.putBack(preceding.get(i));
      replies.complete(outcomes.get(i).tag());
    }
    replies.putBack(following);
    clear();
  }

  /** After a failure, which the client is to take for that of the first run. */
  void abandon() {
    if (first != null) {
      replies.take();
      replies.putBack(preceding.get(0));
      clear();
    }
  }

  private void clear() {
    first = null;
    tokens = 0;
    bytes = 0;
    held.clear();
    preceding.clear();
  }
}
