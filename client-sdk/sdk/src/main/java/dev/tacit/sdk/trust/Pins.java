package dev.tacit.sdk.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds one service to the latest that this home has seen of each table. It is thread-safe. */
public final class Pins {
  private final TableListing service;
  private final TrustRecords memory;
  private volatile @Nullable String catalog;

  /** The catalog that a route first led to. */
  public record Route(String catalog) {}

  public Pins(TableListing service, TrustRecords memory) {
    this.service = service;
    this.memory = memory;
  }

  /** Refuses a table whose version or kind has gone back. */
  public void check(TableInfo listed, Activity activity) {
    refuse(listed, null, pin(listed.name(), activity).fault(listed), activity);
  }

  /** Checks a table, and pins it. */
  public void accept(TableInfo listed, Activity activity) {
    check(listed, activity);
    note(listed, activity);
  }

  /**
   * The same for an encrypted table, at the end of its log.
   *
   * @param pin best read before the table was asked for, since other statements move it on
   */
  public void accept(
      TableInfo listed, LogHead log, Lineage lineage, String hash, Pin pin, Activity activity) {
    refuse(
        listed,
        log,
        pin.fault(listed).or(() -> pin.fault(lineage, hash, catalog(activity))),
        activity);
    UnaryOperator<Pin> change = old -> old.after(listed).after(Pin.Sealed.of(lineage, hash));
    if (!change.apply(pin).equals(pin)) {
      change(listed.name(), change, activity);
    }
  }

  /** Pins a table if it would pass {@link #check}. */
  public void note(TableInfo listed, Activity activity) {
    change(listed.name(), old -> old.fault(listed).isEmpty() ? old.after(listed) : old, activity);
  }

  /** The lineage of a new table, which is later than any that this home knows by its name. */
  public Lineage begin(String table, Activity activity) {
    Pin.Sealed last = pin(table, activity).sealed();
    return Lineage.first(
        service.catalog(activity),
        Math.max(System.currentTimeMillis(), last == null ? 0 : last.created() + 1));
  }

  /** Pins what this client has committed. */
  public void committed(String table, Lineage lineage, String hash, Activity activity) {
    afterChange(table, old -> old.after(Pin.Sealed.of(lineage, hash)), activity);
  }

  /** Pins a public table that this client has loaded in place of whatever had its name. */
  public void loaded(String table, long version, Activity activity) {
    afterChange(table, old -> old.ended(version), activity);
  }

  /** Refuses a table that this client has dropped from now on. It had that pin then. */
  public void dropped(String table, Pin before, Activity activity) {
    // If the pin has moved, it may be that of a table which was made since.
    afterChange(table, old -> old.equals(before) ? old.ended(old.version() + 1) : old, activity);
  }

  /** Forgets a name, so that whatever it is seen to hold next is accepted. */
  public void forget(String table, Activity activity) {
    memory.update(file(table, activity), Pin.class, old -> null);
  }

  /** Whether anything is pinned under that name. */
  public boolean knows(String table, Activity activity) {
    return !pin(table, activity).equals(Pin.NONE);
  }

  private void refuse(
      TableInfo listed, @Nullable LogHead log, Optional<String> fault, Activity activity) {
    if (fault.isEmpty()) {
      return;
    }
    // The pin may be younger than the listing. One that is asked for after it has no such excuse.
    Snapshot now = service.snapshot(activity);
    if (!now.tables().contains(listed) || (log != null && !log.equals(now.log(listed.name())))) {
      throw TableInfo.changed(listed.name());
    }
    throw new TacitException(
        ErrorCode.UNTRUSTED_TABLE,
        "Table %s %s. If it was restored or replaced on purpose, %s. If not, the service has been tampered with."
            .formatted(listed.name(), fault.get(), remedy(listed.name())));
  }

  static String remedy(String table) {
    return "run `tacit trust %s`, or the statement TRUST TABLE %s"
        .formatted(table, SqlWriter.name(table));
  }

  private void afterChange(String table, UnaryOperator<Pin> change, Activity activity) {
    try {
      update(table, change, activity);
    } catch (TacitException e) {
      throw new TacitException(e.code(), "The change is made. " + e.getMessage(), e);
    }
  }

  private void change(String table, UnaryOperator<Pin> change, Activity activity) {
    Pin pin = pin(table, activity);
    if (!change.apply(pin).equals(pin)) {
      update(table, change, activity);
    }
  }

  private void update(String table, UnaryOperator<Pin> change, Activity activity) {
    if (TableInfo.isCube(table)) {
      return;
    }
    memory.update(
        file(table, activity), Pin.class, old -> change.apply(requireNonNullElse(old, Pin.NONE)));
  }

  /**
   * A cube has none. It seals which rows it was built from, so the pins of its tables hold it too.
   */
  public Pin pin(String table, Activity activity) {
    return TableInfo.isCube(table)
        ? Pin.NONE
        : requireNonNullElse(memory.read(file(table, activity), Pin.class), Pin.NONE);
  }

  private String file(String table, Activity activity) {
    return "table-" + hash(catalog(activity) + " " + fold(table));
  }

  /** Equal for any two names that the catalog matches with each other. */
  static String fold(String table) {
    return table
        .codePoints()
        .map(letter -> Character.toLowerCase(Character.toUpperCase(letter)))
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  /**
   * A service is asked who it is only on a new route, so it cannot shed its pins by taking another
   * id. With the id, a new address or token keeps them.
   */
  private String catalog(Activity activity) {
    String known = catalog;
    if (known == null) {
      String route = "route-" + hash(service.route());
      if (memory.read(route, Route.class) == null) {
        Route claimed = new Route(service.catalog(activity));
        memory.update(route, Route.class, old -> requireNonNullElse(old, claimed));
      }
      known = requireNonNull(memory.read(route, Route.class)).catalog();
      catalog = known;
    }
    return known;
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
  }
}
