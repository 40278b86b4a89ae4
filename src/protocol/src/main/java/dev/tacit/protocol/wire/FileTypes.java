package dev.tacit.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a public table's Parquet file says of its columns beyond their kinds, such as that a text is
 * a UUID. It is JSON in the file's metadata.
 *
 * @param types one for each column, in order
 */
public record FileTypes(List<DataType> types) {
  public static final String KEY = "tacit_types";

  public static FileTypes of(Stream<DataType> types) {
    return new FileTypes(types.toList());
  }

  /** The option of DuckDB's COPY that writes them. Their JSON has no quote to escape. */
  public String copyOption() {
    return "KV_METADATA {" + KEY + ": '" + new String(Json.write(this), UTF_8) + "'}";
  }

  /** The type of a column that the file holds as {@code held}. */
  public DataType refine(int column, DataType held) {
    DataType claimed = types == null || column >= types.size() ? null : types.get(column);
    if (claimed == null
        || claimed.kind() != held.kind()
        || claimed.is(Declared.SPAN)
        || claimed.is(Declared.NUMERIC)) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "The file's metadata gives a column a type that it cannot have. Load it with `tacit"
              + " load`.");
    }
    return held.like(claimed);
  }
}
