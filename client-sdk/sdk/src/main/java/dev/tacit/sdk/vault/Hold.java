package dev.tacit.sdk.vault;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.trust.Pin;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Versions of tables and the ends of their logs, as the service had them at one moment. It is
 * thread-safe.
 */
public final class Hold implements AutoCloseable {
  public final Snapshot snapshot;
  private final Vault vault;
  private final Store.@Nullable Reader reader;

  /** As they were before that moment. */
  private final Map<String, Pin> pins;

  private final Set<TableInfo> accepted = ConcurrentHashMap.newKeySet();

  /**
   * Without a reader it is only what the client remembers, and whatever needs one fails as
   * STALE_PLAN.
   */
  Hold(Vault vault, Store.@Nullable Reader reader, Snapshot snapshot, Map<String, Pin> pins) {
    this.vault = vault;
    this.reader = reader;
    this.snapshot = snapshot;
    this.pins = pins;
  }

  public Store.Reader reader(Activity activity) {
    if (reader == null) {
      throw new TacitException(
          ErrorCode.STALE_PLAN, "The tables may have changed. List them and try again.");
    }
    return reader.on(activity);
  }

  /** Refuses a table that does not follow what is pinned, and otherwise pins it. */
  public OpenTable open(TableInfo table, Supplier<Store.Reader> from, Activity activity) {
    vault.requireKey(table, activity);
    LogHead head = snapshot.log(table.name());
    if (accepted.contains(table)) {
      return vault.unseal(table, head, from, open -> {});
    }
    Pin pin =
        Objects.requireNonNullElseGet(
            pins.get(table.name()), () -> vault.pins.pin(table.name(), activity));
    OpenTable opened =
        vault.unseal(
            table,
            head,
            from,
            open -> vault.pins.accept(table, head, open.lineage, open.hash, pin, activity));
    accepted.add(table);
    return opened;
  }

  /** The log of a held version up to a later end than the snapshot's, if it has that end. */
  public Optional<Log> logUpTo(TableInfo table, int records, String hash, Activity activity) {
    if (records <= 0) {
      return Optional.of(open(table, () -> reader(activity), activity).log)
          .filter(log -> log.hash.equals(hash));
    }
    try {
      return Optional.of(
          vault.unseal(table, new LogHead(records, hash), () -> reader(activity), open -> {}).log);
    } catch (TacitException e) {
      if (e.code() != ErrorCode.DAMAGED_CHUNK) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }
}
