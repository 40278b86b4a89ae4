package dev.tacit.gateway.pg;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** What a connection keeps by name: its prepared statements, or its portals. */
final class Named<T> {
  private static final int MOST = 1000;

  private final Map<String, T> all = new HashMap<>();
  private final String missingState;
  private final Consumer<T> close;

  Named(String missingState, Consumer<T> close) {
    this.missingState = missingState;
    this.close = close;
  }

  boolean has(String name) {
    return all.containsKey(name);
  }

  T find(String name) {
    T found = all.get(name);
    if (found == null) {
      throw new PgException(
          missingState,
          "There is no such statement, portal or cursor. Prepare or declare it again.");
    }
    return found;
  }

  void put(String name, T value) {
    remove(name);
    if (all.size() >= MOST) {
      close.accept(value);
      throw new PgException(
          "54000", "The connection has " + MOST + " statements or portals open. Close some.");
    }
    all.put(name, value);
  }

  void remove(String name) {
    Optional.ofNullable(all.remove(name)).ifPresent(close);
  }

  void removeIf(BiPredicate<String, T> doomed) {
    List.copyOf(all.keySet()).stream()
        .filter(name -> doomed.test(name, find(name)))
        .forEach(this::remove);
  }
}
