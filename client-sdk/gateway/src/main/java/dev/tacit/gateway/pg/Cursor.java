package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.StreamedQuery;
import dev.tacit.sdk.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's outcome, and how far its rows have been sent. */
final class Cursor implements AutoCloseable {
  private final Position position;
  private final String tag;

  /** False for a FETCH or a MOVE, which only borrows its rows. */
  private final boolean owns;

  private long left;

  /** What a cursor shares with each FETCH from it. */
  private static final class Position {
    Outcome page;
    int sent;
    @Nullable StreamedQuery later;

    Position(Outcome first, @Nullable StreamedQuery later) {
      this.page = first;
      this.later = later;
    }
  }

  Cursor(Outcome first, @Nullable StreamedQuery later) {
    this(new Position(first, later), first.tag(), true, Long.MAX_VALUE);
  }

  private Cursor(Position position, String tag, boolean owns, long left) {
    this.position = position;
    this.tag = tag;
    this.owns = owns;
    this.left = left;
  }

  /** Up to so many of the rows that are left, under that tag. */
  Cursor next(long rows, String verb) {
    return new Cursor(position, verb, false, rows);
  }

  /** None if its rows are passed over. */
  List<Replies.Field> fields() {
    return tag.equals("MOVE") ? List.of() : position.page.fields();
  }

  /** Has all rows go under the types that the client was told of earlier. */
  void declare(List<Replies.Field> announced) {
    if (!announced.equals(fields())) {
      position.page = position.page.as(announced);
    }
  }

  /** Whether a row can be had without waiting. */
  boolean hasRow() {
    return left > 0 && position.sent < position.page.rows().size();
  }

  /** Null unless further pages may follow. */
  @Nullable StreamedQuery later() {
    return left > 0 ? position.later : null;
  }

  List<@Nullable Object> nextRow() {
    left--;
    return position.page.rows().get(position.sent++);
  }

  /** Goes on to the next page, which is empty at the end. */
  void turnTo(List<Row> rows) {
    List<Replies.Field> fields = position.page.fields();
    position.page = new Outcome(tag, fields, rows.stream().map(Row::values).toList()).as(fields);
    position.sent = 0;
    position.later = rows.isEmpty() ? null : position.later;
  }

  /** What the client is told, when the last of that many rows was the last of all. */
  String tag(long rows) {
    return tag + (tag.equals(Outcome.QUERY) || !owns ? " " + rows : "");
  }

  @Override
  public void close() {
    if (owns && position.later != null) {
      position.later.close();
    }
  }
}
