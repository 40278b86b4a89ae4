package dev.tacit.sdk.query;

import dev.tacit.sdk.finish.Budget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps all pages of an answer. */
final class Gathered implements PageSink {
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  @Override
  public void put(Answer page) {
    page.rows().forEach(row -> Budget.add(row, rows));
  }

  @Override
  public boolean full() {
    return false;
  }

  Answer endingIn(Answer last) {
    put(last);
    return new Answer(last.columns(), rows, last.limited());
  }
}
