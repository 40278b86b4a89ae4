package dev.tacit.jdbc;

import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RowStream;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The pages of a streamed result, under its statement's timeout and most rows. */
final class StreamedRows implements AutoCloseable {
  private final RowStream stream;
  private final int timeoutSeconds;
  private long left;

  /** Either number is 0 for no limit. The timeout holds for each wait. */
  StreamedRows(RowStream stream, int timeoutSeconds, long mostRows) {
    this.stream = stream;
    this.timeoutSeconds = timeoutSeconds;
    this.left = mostRows > 0 ? mostRows : Long.MAX_VALUE;
  }

  /** Known once a page has come. */
  List<QueryResult.Column> columns() {
    return stream.columns();
  }

  /** Empty at the end. */
  List<List<?>> next() throws SQLException {
    if (left == 0) {
      return List.of();
    }
    if (!stream.await(timeoutSeconds > 0 ? timeoutSeconds : Long.MAX_VALUE, TimeUnit.SECONDS)) {
      close();
      throw Failures.timeout(timeoutSeconds, "");
    }
    List<List<?>> rows =
        Failures.translating(stream::nextPage).stream()
            .limit(left)
            .<List<?>>map(Row::values)
            .toList();
    left -= rows.size();
    if (left == 0) {
      close();
    }
    return rows;
  }

  @Override
  public void close() {
    stream.close();
  }
}
