package dev.tacit.sdk;

import java.util.ArrayList;
import java.util.List;

/** An INSERT, and the arguments of each of its runs. */
public record Insertion(String sql, List<? extends List<?>> argumentLists) {
  public Insertion {
    argumentLists = argumentLists.stream().<List<?>>map(ArrayList::new).toList();
  }

  @Override
  public String toString() {
    return "Insertion[redacted]";
  }
}
