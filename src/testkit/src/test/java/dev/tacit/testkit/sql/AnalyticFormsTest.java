package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.AnalyticForms;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.ConstantForms;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Windows, grouping sets and the other forms of analytic.txt, in random shapes: each answers or
 * fails as PostgreSQL does, and no constant changes its requests.
 */
class AnalyticFormsTest {
  private static final int SHAPES = 3 * Integer.getInteger("tacit.rounds", 1);

  /** A division by zero, and several rows for one value. */
  private static final Set<String> ROW_FAILURES = Set.of("22012", "21000");

  @TempDir static Path directory;
  private static ConstantTables tables;

  @BeforeAll
  static void load() throws Exception {
    tables = new ConstantTables(directory);
  }

  @AfterAll
  static void stop() throws Exception {
    if (tables != null) {
      tables.close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.AnalyticForms#all")
  void onPublicTables(String form) {
    check(form, tables.open, SHAPES);
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.AnalyticForms#all")
  void onEncryptedTables(String form) {
    check(form, tables.encrypted, SHAPES / 3);
  }

  private static void check(String form, InterpretedStore store, int shapes) {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 31 + form.hashCode() + shapes);
    for (int shape = 0; shape < shapes; shape++) {
      String shaped = AnalyticForms.shaped(form, random);
      Map<List<String>, String> twins = new HashMap<>();
      int compared = 0;
      String last = "";
      for (int draws = 0; compared < 2 && draws < 30; draws++) {
        String sql = ConstantForms.drawn(shaped, random);
        List<String> requests = new ArrayList<>();
        store.onRequest = requests::add;
        last = disagreement(sql, store, requests);
        if (last.isEmpty()) {
          twins.putIfAbsent(requests, sql);
          compared++;
        }
      }
      assertThat(compared).as("%s%n%s", shaped, last).isEqualTo(2);
      assertThat(twins.values()).hasSize(1);
    }
  }

  /** Why the constants do not suit the query, or the empty text if they do. */
  private static String disagreement(String sql, InterpretedStore store, List<String> requests) {
    List<List<Object>> expected;
    try {
      expected = tables.inPostgres(sql.replace("PUBLIC(", "("), "UTC");
    } catch (SQLException e) {
      if (!ROW_FAILURES.contains(e.getSQLState())) {
        return e.getMessage();
      }
      assertThatThrownBy(() -> store.query(sql), sql)
          .hasMessageMatching(".*(Division by zero|several rows).*");
      return "";
    }
    try {
      QueryResult answer = store.query(sql);
      assertThat(PlainDatabase.matches(expected, answer))
          .as("%s%n%s%n%s", sql, expected, Answers.rows(answer))
          .isTrue();
      return "";
    } catch (TacitException e) {
      // A NULL or a text in quotes has no type where nothing beside it gives it one.
      assertThat(e.code()).as(sql + "\n" + e).isEqualTo(ErrorCode.INVALID_QUERY);
      assertThat(requests).as(sql + "\n" + e).isEmpty();
      return e.getMessage();
    }
  }
}
