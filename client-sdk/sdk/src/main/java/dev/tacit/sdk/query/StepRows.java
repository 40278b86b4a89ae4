package dev.tacit.sdk.query;

import dev.tacit.planner.split.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one step found: for each group, its keys and the step's parts. */
public record StepRows(Step step, List<Group> groups) {
  /** Several may have the same keys. */
  public record Group(List<@Nullable Object> keys, List<Object> parts) {
    @Override
    public String toString() {
      return "Group[redacted]";
    }
  }
}
