package dev.tacit.sdk.call;

import dev.tacit.protocol.plan.Spending;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the aggregates-only tables of one call have cost, and how their protection shaped the
 * answer.
 */
public final class PrivacyLog {
  private final Map<String, Spending> spent = new TreeMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<List<@Nullable Ends>> intervals = new ArrayList<>();

  /** The 95% interval of a value. An end that nothing bounds is null. */
  public record Ends(Object value, @Nullable Object low, @Nullable Object high) {
    @Override
    public String toString() {
      return "Ends[redacted]";
    }
  }

  public synchronized void spend(Spending round) {
    spent.merge(
        round.table(),
        round,
        (before, next) ->
            new Spending(
                next.table(),
                before.epsilon().add(next.epsilon()),
                before.left().min(next.left())));
  }

  public synchronized void note(String sentence) {
    notes.add(sentence);
  }

  /** For the answer's next row, by column; null where a value has no noise. */
  public synchronized void addRow(List<@Nullable Ends> row) {
    intervals.add(row);
  }

  /** All rounds on each table together. */
  public synchronized List<Spending> spent() {
    return List.copyOf(spent.values());
  }

  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  public synchronized List<List<@Nullable Ends>> intervals() {
    return List.copyOf(intervals);
  }
}
