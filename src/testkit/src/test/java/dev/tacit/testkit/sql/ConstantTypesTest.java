package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.ConstantForms;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A constant's value and type, and whether it is NULL, decide the answer as in PostgreSQL, and
 * change no request.
 */
class ConstantTypesTest {
  private static final int TWINS = 2 * Integer.getInteger("tacit.rounds", 1);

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
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void onPublicTables(String form) {
    checkTwins(form, tables.open);
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void onEncryptedTables(String form) {
    checkTwins(form, tables.encrypted);
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void onTablesWithDefaultPlanes(String form) {
    checkTwins(form, tables.lean);
  }

  private static void checkTwins(String form, InterpretedStore store) {
    for (String zone : form.contains("{w}") ? List.of("UTC", "America/New_York") : List.of("UTC")) {
      Random random = new Random(Long.getLong("tacit.seed", 1) * 31 + form.hashCode());
      Map<List<String>, String> twins = new HashMap<>();
      int answered = 0;
      for (int draws = 0; answered < TWINS && draws < 10 * TWINS; draws++) {
        answered += answers(ConstantForms.drawn(form, random), zone, store, twins) ? 1 : 0;
      }
      assertThat(answered).isEqualTo(TWINS);
      // A double or an instant may be refused, where its answer would take other requests.
      for (int i = 0; i < TWINS / 2; i++) {
        String instants = form.replace("{w}", "TIMESTAMPTZ '2024-03-10 12:00:00+02'");
        answers(ConstantForms.drawn(instants, random, true), zone, store, twins);
      }
      assertThat(twins.values()).as("%s in %s", twins.keySet(), zone).hasSize(1);
    }
  }

  /** Files the statement under its requests, unless it is refused before the first. */
  private static boolean answers(
      String sql, String zone, InterpretedStore store, Map<List<String>, String> twins) {
    List<List<Object>> expected;
    try {
      expected = tables.inPostgres(sql, zone);
    } catch (SQLException refused) {
      return false;
    }
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    try {
      QueryResult answer = SessionZone.within(ZoneId.of(zone), () -> store.query(sql));
      assertThat(PlainDatabase.matches(expected, answer))
          .as("%s%n%s%n%s", sql, expected, Answers.rows(answer))
          .isTrue();
      twins.putIfAbsent(requests, sql);
      return true;
    } catch (TacitException e) {
      // A NULL or a text in quotes has no type where nothing beside it gives it one.
      if (!e.getMessage().contains("would show the constant's type")) {
        assertThat(e.code()).as(sql + "\n" + e).isEqualTo(ErrorCode.INVALID_QUERY);
      }

      assertThat(requests).as(sql).isEmpty();
      return false;
    }
  }
}
