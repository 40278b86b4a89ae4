package dev.tacit.testkit.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.PageSink;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rows in pages of a tiny cap, from a public table and from an encrypted one with the same rows.
 */
class PagesTest {
  private static final int ROWS = 150;
  private static final int PAGE = 16;

  /** A third of the rows are one and the same, and those of a team tie. */
  private static final String PEOPLE =
      "SELECT CASE WHEN i % 3 = 0 THEN 0 ELSE i * 7 % 150 END AS id,"
          + " CASE WHEN i % 3 = 0 THEN 2 ELSE NULLIF(i % 7, 6) END AS team,"
          + " CASE WHEN i % 3 = 0 THEN 'same' ELSE 'p' || (i * 11 % 150) END AS name"
          + " FROM range(150) r(i)";

  @TempDir static Path directory;
  private static InterpretedStore store;
  private static PlainDatabase reference;

  private final List<String> requests = new ArrayList<>();
  private final List<Answer> pages = new ArrayList<>();

  /** How long the reader takes over each page. */
  private long readingNanos;

  @BeforeAll
  static void load() throws SQLException {
    store = new InterpretedStore();
    store.publicSide = new InterpretedService(directory);
    reference = Answers.reference();
    both("t", PEOPLE);
    both("d", "SELECT i AS team, 'team' || i AS label FROM range(4) r(i)");
    both("e", "SELECT 1 AS id WHERE false");
  }

  private static void both(String table, String rows) throws SQLException {
    store.publicSide.load(
        "open_" + table,
        Answers.table(reference, directory, "open_" + table, rows),
        FileOptions.DEFAULT);
    store.load(
        "sealed_" + table,
        Answers.table(reference, directory, "sealed_" + table, rows),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
  }

  @AfterAll
  static void close() throws SQLException {
    store.publicSide.close();
    reference.close();
  }

  @BeforeEach
  void watch() {
    store.maxRows = PAGE;
    store.clock.work = 0;
    store.publicSide.forge = outputs -> {};
    store.onRequest = request -> requests.add(store.clock.now + " " + request);
  }

  private QueryResult stream(String sql, Object... arguments) {
    requests.clear();
    pages.clear();
    store.clock.now = 0;
    Activity activity = new Activity(store.clock);
    PageSink reader =
        new PageSink() {
          private long busyUntil;

          @Override
          public void put(Answer page) {
            pages.add(page);
            busyUntil = store.clock.now + readingNanos;
          }

          @Override
          public boolean full() {
            return store.clock.now < busyUntil;
          }
        };
    pages.add(
        store.runner().stream(sql, Arrays.asList(arguments), store.options(), reader, activity));
    List<List<Object>> rows = pages.stream().flatMap(page -> page.rows().stream()).toList();
    return TestResults.of(new Answer(pages.get(0).columns(), rows, false), activity);
  }

  private static List<String> texts(List<List<Object>> rows) {
    return rows.stream().map(Object::toString).toList();
  }

  /**
   * Each has whether its rows come page by page, and the query. {@code @} is the kind of table, and
   * {@code #} a number. An ORDER BY settles every output, unless it has a tie to test.
   */
  static Stream<Arguments> queries() {
    return Stream.of(
            "pages SELECT id, team, name FROM @_t WHERE id < #",
            "pages SELECT team * 2 + 1, 'x' FROM @_t",
            "pages SELECT team FROM @_t WHERE id < # ORDER BY team DESC NULLS LAST",
            "pages SELECT team, id FROM @_t WHERE id <> # ORDER BY team, id DESC",
            "pages SELECT id + 1 FROM @_t ORDER BY id LIMIT # OFFSET 21",
            "pages SELECT id FROM @_t WHERE id < # ORDER BY id DESC OFFSET 19",
            "pages SELECT id FROM @_t WHERE id < # UNION ALL SELECT 999 UNION ALL SELECT team FROM"
                + " @_t",
            "pages SELECT id FROM open_t WHERE id < # UNION ALL SELECT id FROM sealed_t WHERE team"
                + " = 2",
            "pages WITH w AS (SELECT id FROM @_t WHERE id < #) SELECT id FROM w UNION ALL SELECT id"
                + " FROM w",
            "pages SELECT 1 FROM (SELECT id FROM @_t UNION ALL SELECT id FROM @_t WHERE id > #) u"
                + " LIMIT 170 OFFSET 5",
            "pages SELECT t.id, d.label FROM @_t t LEFT JOIN @_d d ON t.team = d.team AND d.team <"
                + " 3 WHERE t.id < #",
            "any SELECT t.id, d.label FROM @_t t JOIN @_d d ON t.team = d.team WHERE t.id < #",
            "pages SELECT id FROM @_t WHERE id < (SELECT MAX(id) FROM @_t WHERE id < #)",
            "whole SELECT id FROM @_t WHERE id < # UNION ALL SELECT team FROM @_t ORDER BY 1",
            "whole SELECT ABS(id - 40) FROM @_t WHERE id < # ORDER BY 1 LIMIT 40",
            "whole SELECT team, COUNT(*) FROM @_t WHERE id < # GROUP BY 1 ORDER BY 1",
            "any SELECT DISTINCT id FROM @_t WHERE id < # ORDER BY 1",
            "any SELECT team, name || '!' FROM @_t WHERE id < # ORDER BY 1, 2 LIMIT 30",
            "any SELECT team, name || '!' FROM @_t WHERE id < # ORDER BY 1 DESC, 2 LIMIT 2",
            "any SELECT id, team FROM @_t WHERE id < # ORDER BY id * team, 1, 2",
            "any SELECT id FROM @_t WHERE id < # LIMIT 0",
            "any SELECT id FROM @_t WHERE id < -#",
            "any SELECT id FROM @_t WHERE name IS NULL ORDER BY id",
            "any SELECT id FROM @_e WHERE id < #")
        .map(line -> line.split(" ", 2))
        .flatMap(
            line ->
                Stream.of("open", "sealed")
                    .map(kind -> Arguments.of(line[0], line[1].replace("@", kind))));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void noRowIsLostOrRepeated(String delivery, String form) throws SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 41 + form.hashCode());
    // A public table this small is sketched for a page of up to 8 rows, and else counted row by
    // row.
    for (int round = 0; round < Integer.getInteger("tacit.rounds", 1); round++) {
      store.maxRows = form.contains("sealed") ? 9 + random.nextInt(PAGE) : 5 + random.nextInt(7);
      String sql = form.replace("#", Integer.toString(40 + random.nextInt(ROWS - 30)));
      List<String> expected = texts(reference.query(sql));
      List<String> actual = texts(Answers.rows(stream(sql)));
      if (sql.contains("ORDER BY")) {
        assertThat(actual).as(sql).isEqualTo(expected);
      } else {
        assertThat(actual).as(sql).containsExactlyInAnyOrderElementsOf(expected);
      }
      if (delivery.equals("pages")) {
        assertThat(pages)
            .as(sql)
            .hasSizeGreaterThan(1)
            .allMatch(page -> page.rows().size() <= 2 * Powers.atLeast(store.maxRows));
      } else if (delivery.equals("whole")) {
        assertThat(pages).as(sql).hasSize(1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"open_t", "sealed_t"})
  void requestsAndTheirTimesShowOnlyTheNumberOfPages(String table) {
    String sql = "SELECT 100 / (id - ?) FROM " + table + " WHERE id > ? AND id <= ? ORDER BY id";
    assertThat(stream(sql, 0, 0, 50).rows()).hasSize(34);
    List<String> threePages = List.copyOf(requests);
    assertThat(pages).hasSize(3);

    store.clock.work = 1_500_000;
    assertThat(stream(sql, -5, 78, 149).rows()).hasSize(48);
    assertThat(requests).isEqualTo(threePages);

    // The rows before the failure are given, and the pages after it are still fetched.
    assertThatThrownBy(() -> stream(sql, 29, 0, 50)).hasMessageContaining("zero");
    assertThat(pages).hasSize(1);
    assertThat(requests).isEqualTo(threePages);

    // After the plan or the reader, each page is the same requests.
    List<String> shapes = threePages.stream().skip(1).map(line -> line.split(" ", 2)[1]).toList();
    assertThat(Set.copyOf(Lists.partition(shapes, shapes.size() / 3))).hasSize(1);
  }

  @Test
  void aSlowReaderShowsOnlyRoughlyHowSlowItIs() {
    List<List<String>> seen = new ArrayList<>();
    for (long millis : List.of(0, 1, 300, 450)) {
      readingNanos = TimeUnit.MILLISECONDS.toNanos(millis);
      stream("SELECT id FROM open_t WHERE id BETWEEN 1 AND ?", 50);
      seen.add(List.copyOf(requests));
    }
    assertThat(seen.get(1)).isEqualTo(seen.get(0));
    assertThat(seen.get(3)).isEqualTo(seen.get(2)).isNotEqualTo(seen.get(0));
  }

  @Test
  void aChangedTableEndsAStreamThatHasGivenRowsAndRestartsOneThatHasNot() {
    AtomicBoolean changed = new AtomicBoolean();
    Consumer<Integer> changeAfter =
        count -> {
          changed.set(false);
          store.onRequest =
              request -> {
                requests.add(request);
                if (requests.size() > count && !changed.getAndSet(true)) {
                  throw new TacitException(ErrorCode.STALE_PLAN, "A table changed.");
                }
              };
        };
    changeAfter.accept(10);
    assertThatThrownBy(() -> stream("SELECT id FROM open_t"))
        .hasMessageContainingAll("only part", "again");
    assertThat(pages).isNotEmpty();
    changeAfter.accept(10);
    assertThat(stream("SELECT id FROM open_t ORDER BY ABS(id - 3)").rows()).hasSize(ROWS);
    assertThat(changed).isTrue();
  }

  @Test
  void aPageFetchesItsOwnRowsAndNoneBeyondTheLimit() {
    List<Long> fetched = new ArrayList<>();
    store.publicSide.planned.clear();
    store.publicSide.forge =
        outputs -> {
          Plan plan = store.publicSide.planned.get(0);
          if (requests.get(requests.size() - 1).endsWith("round " + (plan.rounds().size() - 1))) {
            long[] slots = outputs.get(0).stream().flatMapToLong(Arrays::stream).toArray();
            fetched.add(
                IntStream.range(0, slots.length)
                    .filter(slot -> slots[slot] != 0)
                    .map(slot -> slot % plan.retrieval().fetchBuckets())
                    .distinct()
                    .count());
          }
        };
    store.maxRows = 8;
    stream("SELECT id, name FROM open_t WHERE id > 0 ORDER BY id LIMIT 21");
    assertThat(store.publicSide.planned.get(0).retrieval().buckets()).isPositive();
    assertThat(fetched).containsExactly(8L, 8L, 5L);
  }

  @Test
  void policiesHold() throws SQLException {
    store.publicSide.load(
        "kept", Answers.table(reference, directory, "kept", PEOPLE), FileOptions.DEFAULT);
    store.publicSide.restrict("kept", new Policy(false, List.of("name")));
    assertThat(stream("SELECT id FROM kept WHERE name = 'same'").rows()).hasSize(ROWS / 3);
    assertThatThrownBy(() -> stream("SELECT id FROM kept ORDER BY name"))
        .hasMessageContaining("unpublished");
    store.publicSide.restrict("kept", new Policy(true, List.of()));
    assertThatThrownBy(() -> stream("SELECT id FROM kept")).hasMessageContaining("aggregates only");
  }

  @Test
  void explainSaysWhatThePagesShow() {
    assertThat(
            store
                .runner()
                .explain(
                    "SELECT id FROM sealed_t", List.of(), store.paths.withMaxRows(10).inPages())
                .serviceLearns())
        .anyMatch(fact -> fact.contains("for each 16 that match"));
    assertThat(
            store
                .runner()
                .explain(
                    "SELECT COUNT(*) FROM open_t", List.of(), store.paths.withMaxRows(10).inPages())
                .serviceLearns())
        .isEmpty();
    assertThat(store.explain("SELECT id FROM open_t").serviceLearns()).isEmpty();
  }
}
