package dev.tacit.gateway.pg;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the runs of one INSERT until something else comes, and makes them one change. So a
 * driver's batch is atomic, as in PostgreSQL, and is encrypted once.
 */
final class InsertBatch {
  private static final int MOST_TOKENS = 4_000_000;

  private final Executor executor;
  private final Replies replies;
  private final List<List<@Nullable Object>> argumentLists = new ArrayList<>();

  /** For each run, the replies that come before its own. */
  private final List<byte[]> preceding = new ArrayList<>();

  private @Nullable PgSql sql;

  InsertBatch(Executor executor, Replies replies) {
    this.executor = executor;
    this.replies = replies;
  }

  boolean isEmpty() {
    return sql == null;
  }

  void add(PgSql insert, List<@Nullable Object> values) {
    if (sql != null && !sql.text.equals(insert.text)) {
      run();
    }
    if ((long) argumentLists.size() * insert.tokens.size() > MOST_TOKENS) {
      throw new PgException(
          "54000", "The batch is too large. Cut it up, or load the rows as a file.");
    }
    argumentLists.add(insert.arrange(values));
    preceding.add(replies.take());
    sql = insert;
  }

  void run() {
    if (sql == null) {
      return;
    }
    byte[] following = replies.take();
    List<Outcome> outcomes = executor.change(sql, argumentLists);
    for (int i = 0; i < outcomes.size(); i++) {
      replies.putBack(preceding.get(i));
      replies.complete(outcomes.get(i).tag());
    }
    replies.putBack(following);
    clear();
  }

  /** After a failure, which the client is to take for that of the first run. */
  void abandon() {
    if (sql != null) {
      replies.take();
      replies.putBack(preceding.get(0));
      clear();
    }
  }

  private void clear() {
    sql = null;
    argumentLists.clear();
    preceding.clear();
  }
}
