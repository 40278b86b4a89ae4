package dev.tacit.sdk.change;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that can be read more than once, as {@link Values} in the order of the table's columns. */
interface Rows {
  Rows NONE = sink -> {};

  /** The sink may keep and change each row. */
  void forEach(Consumer<List<@Nullable Object>> sink);
}
