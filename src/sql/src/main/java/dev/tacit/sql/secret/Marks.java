package dev.tacit.sql.secret;

import dev.tacit.protocol.table.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;

/** Where the values bound to a statement's {@code ?} marks went, by the index of the mark. */
public final class Marks {
  private final Map<Integer, Integer> secrets = new HashMap<>();
  private final Set<Integer> counts = new HashSet<>();

  void becameSecret(SqlNode origin, int secret) {
    if (origin instanceof SqlDynamicParam mark) {
      secrets.put(mark.getIndex(), secret);
    }
  }

  void countsRows(SqlDynamicParam mark) {
    counts.add(mark.getIndex());
  }

  /** The type of each mark that counts rows, or whose secret has one. */
  public Map<Integer, DataType> types(Map<Integer, DataType> ofSecrets) {
    Map<Integer, DataType> types = new HashMap<>();
    counts.forEach(mark -> types.put(mark, DataType.BIGINT));
    secrets.forEach((mark, secret) -> types.compute(mark, (key, old) -> ofSecrets.get(secret)));
    return types;
  }
}
