package dev.tacit.sdk.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one step found: for each group, its keys and the step's parts. */
public record StepRows(List<Group> groups) {
  List<List<@Nullable Object>> rows() {
    return groups.stream()
        .map(
            group -> {
              List<@Nullable Object> row = new ArrayList<>(group.keys);
              row.addAll(group.parts);
              return row;
            })
        .toList();
  }

  /** Several may have the same keys. */
  public record Group(List<@Nullable Object> keys, List<Object> parts) {
    @Override
    public String toString() {
      return "Group[redacted]";
    }
  }
}
