package dev.tacit.bench;

import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.log.LogBound;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Posts numbered entries, each a transaction over three tables, and says how far it has come. As a
 * program, it is the client that the {@link CrashDrill} kills.
 */
public final class Bookkeeper {
  static final String COMMITTING = "committing";
  static final String FOLDING = "folding";
  static final String POSTED = "posted";
  static final List<String> TABLES = List.of("debits", "credits", "head");

  private final TacitClient client;
  private final boolean folds;

  /** With {@code folds}, every second entry fills two logs, once it is padded. */
  Bookkeeper(TacitClient client, boolean folds) {
    this.client = client;
    this.folds = folds;
  }

  public static void main(String[] args) {
    new Bookkeeper(TacitClient.connect(), Boolean.parseBoolean(args[0]))
        .post(System.out::println, () -> true);
  }

  /** Starts the tables anew. */
  void open() {
    client.transaction(
        session -> {
          session.execute("DROP TABLE IF EXISTS debits, credits, head");
          session.execute("CREATE TABLE debits (n INT RANGE 0 TO 1000 ROLES (SUM))");
          session.execute("CREATE TABLE credits (n INT ROLES ())");
          session.execute("CREATE TABLE head (id INT PRIMARY KEY ROLES (), n INT ROLES ())");
          return session.execute("INSERT INTO head VALUES (1, 0)");
        });
  }

  private long rows(long entry) {
    return folds && entry % 2 == 0 ? LogBound.DEFAULT.added() / 2 + 1 : 1;
  }

  void post(Consumer<String> steps, BooleanSupplier wanted) {
    ChangeListener listener =
        new ChangeListener() {
          @Override
          public void planned(ChangeEstimate fold) {
            steps.accept(FOLDING);
          }
        };
    for (long entry = 1; wanted.getAsBoolean(); entry++) {
      client.execute("BEGIN");
      for (String table : TABLES.subList(0, 2)) {
        client.execute(
            "INSERT INTO "
                + table
                + " SELECT "
                + entry
                + " FROM GENERATE_SERIES(1, "
                + rows(entry)
                + ")");
      }
      client.execute("UPDATE head SET n = n + 1 WHERE id = 1");
      steps.accept(COMMITTING);
      client.executeAsync(listener, "COMMIT").join();
      steps.accept(POSTED);
    }
  }

  /**
   * How many entries the tables hold, or -1 unless they hold each of them whole and nothing else.
   */
  long entries() {
    long entries = Ledger.number(client.query("SELECT n FROM head").rows().get(0), 0);
    List<Long> expected =
        List.of(
            LongStream.rangeClosed(1, entries).map(this::rows).sum(),
            LongStream.rangeClosed(1, entries).map(entry -> entry * rows(entry)).sum());
    return TABLES.subList(0, 2).stream()
            .map(table -> client.query("SELECT COUNT(*), SUM(n) FROM " + table).rows().get(0))
            .allMatch(row -> expected.equals(List.of(Ledger.number(row, 0), Ledger.number(row, 1))))
        ? entries
        : -1;
  }
}
