package dev.tacit.sdk;

import dev.tacit.sql.change.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Several INSERTs as one change.
 *
 * @param counts the rows that each list of arguments inserts
 */
record Batch(Change.Insert change, List<Long> counts) {
  static Batch of(List<Insertion> insertions) {
    List<Change.Insert> parts = new ArrayList<>();
    List<Long> counts = new ArrayList<>();
    for (Insertion insertion : insertions) {
      Change.Insert part = Change.Insert.batch(insertion.sql(), insertion.argumentLists());
      int runs = insertion.argumentLists().size();
      parts.add(part);
      counts.addAll(Collections.nCopies(runs, (long) part.rows().size() / runs));
    }
    return new Batch(Change.Insert.join(parts), counts);
  }
}
