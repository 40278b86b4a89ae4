package dev.tacit.files;

import dev.tacit.protocol.table.DataType;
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

  /** Whether a scan also gives the fields that it is not asked for. */
  boolean fillsEveryField();

  /** The kind that the file states for a field, if any. Refuses a type that no table can hold. */
  @Nullable Kind kind(int field);

  /** The same, with what the file says beyond the kind, as that a text is a UUID. */
  default @Nullable DataType type(int field) {
    Kind kind = kind(field);
    return kind == null ? null : new DataType(kind, 0, 0);
  }

  /** Whether some of a field's cells are the format's own numbers, which have a decimal point. */
  boolean holdsNumbers(int field);

  /** The decimal mark that files of this form mostly have; null where both are common. */
  @Nullable DecimalMark usualMark();

  /** Streams every row with at least the given fields filled in, and returns the row count. */
  long scan(int[] fields, Sink sink, Consumer<String> notes);
}
