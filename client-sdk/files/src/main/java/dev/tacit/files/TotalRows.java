package dev.tacit.files;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Watches a file for rows that may add up others, which would then count twice. */
final class TotalRows {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?i)(?:(?:grand |sub-?"
              + " ?)?total[es]?|totaal|sum|(?:zwischen)?summe|gesamt\\w*)\\b.{0,40}");
  private static final String INITIALS = "gGsStTzZ";
  private static final int MOST_LABELS = 1000;

  private final Set<String> labels = new HashSet<>();
  private long rows;
  private long totals;
  private long firstLine;
  // The last row with a number, if it is a total whose label no earlier row has.
  private @Nullable Cell last;
  private long rowsAbove;

  void see(long line, @Nullable String[] cells, int width) {
    String label = label(cells, width);
    if (label != null && hasNumber(cells, width)) {
      firstLine = totals++ == 0 ? line : firstLine;
      // A label that other rows have too is a category.
      last = labels.size() < MOST_LABELS && labels.add(label) ? new Cell(line, label) : null;
      rowsAbove = rows;
    } else if (last != null && hasNumber(cells, width)) {
      last = null;
    }
    rows++;
  }

  void refuseLast() {
    if (last != null && rowsAbove > 0) {
      throw Refusals.badFile(
          "The last row of numbers, at line %d, starts with %s and may add up the others, which would then count twice. Pass --skip-last %d to leave it out, or --skip-last 0 to load it."
              .formatted(last.position(), last.shown(), rows - rowsAbove));
    }
  }

  void note(Consumer<String> notes) {
    if (totals > 0) {
      notes.accept(
          "Loaded %d row(s) that start with a word for a total, the first at line %d. If they add up other rows, remove them or leave them out of sums."
              .formatted(totals, firstLine));
    }
  }

  /** The row's first text, if it starts with a word for a total. */
  private static @Nullable String label(@Nullable String[] cells, int width) {
    for (int i = 0; i < width; i++) {
      String cell = cells[i];
      if (cell != null && !cell.isBlank()) {
        String text = cell.strip();
        return INITIALS.indexOf(text.charAt(0)) >= 0 && LABEL.matcher(text).matches() ? text : null;
      }
    }
    return null;
  }

  private static boolean hasNumber(@Nullable String[] cells, int width) {
    return Arrays.stream(cells, 0, width)
        .anyMatch(cell -> cell != null && CellKind.of(cell) == CellKind.NUMBER);
  }
}
