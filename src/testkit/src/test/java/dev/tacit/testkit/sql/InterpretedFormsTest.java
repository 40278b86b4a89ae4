package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.FormTables;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.RandomTable;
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
  private static final List<Integer> SIZES = List.of(0, 33, 70);

  @TempDir static Path directory;
  private static final List<Tables> TABLES = new ArrayList<>();

  private record Tables(FormTables random, InterpretedService service) {}

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (int size : SIZES) {
      InterpretedService service = new InterpretedService(directory);
      TABLES.add(
          new Tables(
              FormTables.of(
                  new RandomTable("f", size, random),
                  new RandomTable("d", random.nextInt(12), random),
                  directory,
                  (name, file) -> service.load(name, file, RandomTable.TYPED)),
              service));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    for (Tables tables : TABLES) {
      tables.service.close();
      tables.random.reference().close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.RandomForm#all")
  void answersAreExactAndConstantsChangeNoRequest(String form) throws SQLException {
    Random seeds = new Random(Long.getLong("tacit.seed", 1) * 31 + form.hashCode());
    int answered = 0;
    for (Tables tables : TABLES) {
      long shape = seeds.nextLong();
      Set<List<?>> requests = new HashSet<>();
      for (int twin = 0; twin < 2; twin++) {
        String sql = tables.random.sql(form, shape, seeds.nextLong());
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
    tables.random.check(sql, answer);
    return true;
  }
}
