package dev.tacit.sdk.change;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Rows that can be read more than once, as {@link Values} in the order of the table's columns. */
public interface Rows {
  Rows NONE = sink -> {};

  /** Stands for a row that is deleted from the start, and holds no values. */
  List<@Nullable Object> DELETED = List.of();

  /** The sink may keep each row. */
  void forEach(Consumer<List<@Nullable Object>> sink);

  /** With so many deleted rows after them. */
  default Rows paddedBy(long count) {
    return sink -> {
      forEach(sink);
      LongStream.range(0, count).forEach(row -> sink.accept(DELETED));
    };
  }
}
