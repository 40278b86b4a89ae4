package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.file.FileOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every form of query, through the whole planner and client: against DuckDB, and against its twin.
 */
class InterpretedFormsTest {
  private static final List<Integer> SIZES = List.of(0, 33, 120);

  @TempDir static Path directory;
  private static final List<Tables> TABLES = new ArrayList<>();

  private record Tables(
      RandomTable f, RandomTable d, InterpretedService service, PlainDatabase reference) {}

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (int size : SIZES) {
      Tables tables =
          new Tables(
              new RandomTable("f", size, random),
              new RandomTable("d", random.nextInt(12), random),
              new InterpretedService(directory),
              new PlainDatabase());
      // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
      tables.reference.execute("SET disabled_optimizers = 'statistics_propagation'");
      for (RandomTable table : List.of(tables.f, tables.d)) {
        table.copyTo(tables.reference);
        tables.service.load(
            table.name,
            table.write(directory),
            new FileOptions(List.of(), RandomTable.types(), List.of(), null, List.of()));
      }
      TABLES.add(tables);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    for (Tables tables : TABLES) {
      tables.service.close();
      tables.reference.close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.distribution.RandomForm#all")
  void answersAreExactAndConstantsChangeNoRequest(String form) throws SQLException {
    Random seeds = new Random(Long.getLong("tacit.seed", 1) * 31 + form.hashCode());
    int answered = 0;
    for (Tables tables : TABLES) {
      long shape = seeds.nextLong();
      Set<List<?>> requests = new HashSet<>();
      for (int twin = 0; twin < 2; twin++) {
        String sql =
            new RandomForm(shape, seeds.nextLong(), tables.f, tables.d).sql(form, tables.reference);
        answered += check(sql, tables) ? 1 : 0;
        requests.add(List.of(List.copyOf(tables.service.templates), tables.service.inputs.size()));
      }
      assertThat(requests).hasSize(1);
    }
    assertThat(answered).isGreaterThanOrEqualTo(2 * SIZES.size() - 2);
  }

  /** False if it is refused for its size, which a ring of 32 slots makes likelier. */
  private static boolean check(String sql, Tables tables) throws SQLException {
    QueryResult answer;
    try {
      answer = tables.service.query(sql);
    } catch (RuntimeException e) {
      if (e instanceof TacitException refusal
          && refusal.code() == ErrorCode.LIMIT_EXCEEDED
          && tables.service.inputs.isEmpty()) {
        return false;
      }
      throw new AssertionError(e + "\n" + sql + "\n" + tables.service.templates, e);
    }
    List<List<Object>> expected = tables.reference.query(RandomForm.forReference(sql));
    assertThat(PlainDatabase.matches(expected, answer))
        .as(
            "%s%nexpected %s%nactual %s%n%s",
            sql, expected, LiveService.rows(answer), tables.service.templates)
        .isTrue();
    return true;
  }
}
