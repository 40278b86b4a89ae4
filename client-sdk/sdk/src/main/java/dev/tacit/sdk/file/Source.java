package dev.tacit.sdk.file;

import dev.tacit.protocol.table.DataType.Kind;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file format. Cells come as text, so that one set of type rules serves every format. */
interface Source {
  /** Receives rows. The array is reused, is indexed by field, and holds null for NULL. */
  interface Sink {
    void accept(long position, @Nullable String[] cells);
  }

  /** The column names as the file has them, which may be empty or repeated. */
  List<String> names();

  /** What a position counts, for messages: "line" or "row". */
  String unit();

  /** Whether the file states its columns' types. */
  boolean typed();

  /** The kind that the file states for a field, if any. Refuses a type that no table can hold. */
  @Nullable Kind kind(int field);

  /** Streams every row with at least the given fields filled in, and returns the row count. */
  long scan(int[] fields, Sink sink, Consumer<String> notes);
}
