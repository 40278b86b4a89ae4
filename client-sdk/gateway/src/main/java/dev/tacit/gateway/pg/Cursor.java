package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.StreamedQuery;
import dev.tacit.sdk.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's outcome, and how far its rows have been sent. */
final class Cursor implements AutoCloseable {
  /** Null unless further pages may follow the outcome's rows. */
  @Nullable StreamedQuery later;

  private Outcome page;
  private int sent;

  Cursor(Outcome first, @Nullable StreamedQuery later) {
    this.page = first;
    this.later = later;
  }

  List<Replies.Field> fields() {
    return page.fields();
  }

  /** Has all rows go under the types that the client was told of earlier. */
  void declare(List<Replies.Field> announced) {
    page = page.as(announced);
  }

  /** Whether a row can be had without waiting. */
  boolean hasRow() {
    return sent < page.rows().size();
  }

  List<@Nullable Object> nextRow() {
    return page.rows().get(sent++);
  }

  /** Goes on to the next page, which is empty at the end. */
  void turnTo(List<Row> rows) {
    page = new Outcome(page.tag(), fields(), rows.stream().map(Row::values).toList()).as(fields());
    sent = 0;
    later = rows.isEmpty() ? null : later;
  }

  /** What the client is told, when the last of that many rows was the last of all. */
  String tag(long rows) {
    return page.tag() + (page.tag().equals(Outcome.QUERY) ? " " + rows : "");
  }

  @Override
  public void close() {
    if (later != null) {
      later.close();
    }
  }
}
