package dev.tacit.gateway.pg;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its values, and how far its rows have been sent. */
final class Portal {
  final Prepared prepared;
  final List<@Nullable Object> values;
  final Replies.Formats formats;
  final int bytes;
  @Nullable Cursor cursor;

  /** Whether it outlasts its transaction. */
  boolean held;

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
