package dev.tacit.cli;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.Keys;
import dev.tacit.sdk.TacitClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Prints a keyring, with the tables under each key if the service answers. */
final class KeyList {
  /** The keys are worth listing without the tables, so a service that is down is not waited for. */
  private static final int PATIENCE_SECONDS = 10;

  private static final String LINE = "%-32s  %-7s  %-5s  %-7s  %-10s  %s%n";

  private KeyList() {}

  static void print(Keys keyring, Terminal terminal) {
    List<KeyInfo> keys = keyring.list();
    Optional<Map<String, List<String>>> tables = tablesByKey(terminal);
    terminal.out().printf(LINE, "id", "ring", "kind", "current", "protection", "tables");
    for (KeyInfo key : keys) {
      terminal
          .out()
          .printf(
              LINE,
              key.id(),
              key.ring(),
              word(key.kind()),
              key.current() ? "yes" : "no",
              word(key.protection()),
              key.kind() == KeyInfo.Kind.QUERY
                  ? "-"
                  : tables
                      .map(known -> String.join(", ", known.getOrDefault(key.id(), List.of("-"))))
                      .orElse("?"));
    }
    tables
        .orElse(Map.of())
        .forEach(
            (id, names) -> {
              if (keys.stream().noneMatch(key -> key.id().equals(id))) {
                terminal
                    .err()
                    .println(
                        "note: This keyring lacks key " + id + ", of " + String.join(", ", names));
              }
            });
    if (keyring.isRotating()) {
      terminal.err().println("note: A rotation is unfinished; `tacit keys rotate` finishes it.");
    }
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Optional<Map<String, List<String>>> tablesByKey(Terminal terminal) {
    try (TacitClient client = terminal.connect()) {
      Map<String, List<String>> tables = new HashMap<>();
      for (TableInfo table :
          CompletableFuture.supplyAsync(client::tables)
              .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
              .join()) {
        if (table.encryption() != null) {
          tables
              .computeIfAbsent(table.encryption().keyId(), id -> new ArrayList<>())
              .add(table.name());
        }
      }
      return Optional.of(tables);
    } catch (TacitException | CompletionException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      terminal
          .err()
          .println(
              "note: The tables under each key are unknown. "
                  + (cause instanceof TacitException known
                      ? known.getMessage()
                      : "The service did not answer."));
      return Optional.empty();
    }
  }
}
