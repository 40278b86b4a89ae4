package dev.tacit.sdk.trust;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that no query may use, since a reply under them was corrupt. Whether a forged reply
 * passes depends on the key, so a service that could try again and again would learn it.
 */
public final class HaltedKeys {
  private static final String NAME = "halts";

  private final TrustRecords memory;

  /** The keys and the tables of a query that got a corrupt reply. */
  public record Halt(List<String> keys, List<String> tables) {}

  /** All that are in force. */
  public record All(List<Halt> halts) {}

  public HaltedKeys(TrustRecords memory) {
    this.memory = memory;
  }

  public void require(Collection<String> keys) {
    for (Halt halt : halts(memory.read(NAME, All.class))) {
      if (keys.stream().anyMatch(halt.keys::contains)) {
        throw error("An earlier reply under this query's key was corrupt.", halt);
      }
    }
  }

  /** Stops the keys, and returns the error that says so. */
  public TacitException halt(
      Collection<String> keys, Collection<String> tables, TacitException corrupt) {
    Halt halt = new Halt(List.copyOf(keys), tables.stream().sorted().toList());
    memory.update(
        NAME,
        All.class,
        old -> new All(Stream.concat(halts(old).stream(), Stream.of(halt)).distinct().toList()));
    return error(String.valueOf(corrupt.getMessage()), halt);
  }

  /** Lets queries go on after a corrupt reply on that table, and says whether there was one. */
  public boolean lift(String table) {
    if (halts(memory.read(NAME, All.class)).stream().noneMatch(halt -> names(halt, table))) {
      return false;
    }
    memory.update(
        NAME,
        All.class,
        old -> new All(halts(old).stream().filter(halt -> !names(halt, table)).toList()));
    return true;
  }

  private static boolean names(Halt halt, String table) {
    return halt.tables.stream().anyMatch(table::equalsIgnoreCase);
  }

  private static List<Halt> halts(@Nullable All all) {
    return all == null ? List.of() : all.halts;
  }

  private static TacitException error(String cause, Halt halt) {
    return new TacitException(
        ErrorCode.CORRUPT_REPLY,
        cause
            + " Queries under that key are stopped, since forged replies can probe a key. Check the"
            + " service and the way to it, then "
            + Pins.remedy(halt.tables.get(0))
            + ".");
  }
}
