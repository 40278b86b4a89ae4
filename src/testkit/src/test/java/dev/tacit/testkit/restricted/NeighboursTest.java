package dev.tacit.testkit.restricted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that differ in one row give the same listing, the same plans and the same errors. */
class NeighboursTest {
  private static final List<String> NEIGHBOURS =
      List.of(
          "SELECT * FROM (" + Payroll.ROWS + ") WHERE id <> 3",
          "SELECT * REPLACE (IF(id = 3, 'cold', diagnosis) AS diagnosis, IF(id = 3, NULL, salary)"
              + " AS salary, IF(id = 3, 9999, bonus) AS bonus, IF(id = 3, 't12', team) AS team,"
              + " IF(id = 3, 'a longer name', name) AS name) FROM ("
              + Payroll.ROWS
              + ")");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void underRandomSql(boolean exact) throws Exception {
    RandomAggregate queries =
        new RandomAggregate(new Random(Long.getLong("tacit.seed", 1) + (exact ? 1000 : 0)));
    try (Payroll one = new Payroll(directory);
        Payroll fewer = new Payroll(directory);
        Payroll other = new Payroll(directory)) {
      fewer.table("pay", NEIGHBOURS.get(0));
      other.table("pay", NEIGHBOURS.get(1));
      List<Payroll> all = List.of(one, fewer, other);
      for (Payroll pay : all) {
        pay.restrict(exact ? RowProtection.Exact.DEFAULT : Payroll.noise(0.5));
        // A plan's id and salt are random, and follow no row.
        pay.service.seeded = true;
      }
      assertThat(
              all.stream()
                  .map(pay -> pay.service.snapshot(new Activity()).require("pay"))
                  .distinct())
          .hasSize(1);
      int planned = 0;
      int rounds = 60 * Integer.getInteger("tacit.rounds", 1);
      for (int round = 0; round < rounds; round++) {
        String sql = queries.probe();
        List<String> seen = all.stream().map(pay -> seen(pay, sql)).distinct().toList();
        assertThat(seen).as(sql).hasSize(1);
        planned += seen.get(0).startsWith("[{") ? 1 : 0;
      }
      assertThat(planned).isBetween(rounds / 5, rounds * 4 / 5);
    }
  }

  private static String seen(Payroll pay, String sql) {
    try {
      pay.service.explain(sql);
      return new String(Json.write(pay.service.planned), UTF_8);
    } catch (TacitException e) {
      assertThat(e.code())
          .as("%s: %s", sql, e.getMessage())
          .isIn(ErrorCode.FORBIDDEN, ErrorCode.LIMIT_EXCEEDED);
      return e.code() + " " + e.getMessage();
    }
  }

  @Test
  void theEngineSkipsNoOperandWhetherOrNotARowPasses() throws Exception {
    try (Payroll pay = new Payroll(directory)) {
      pay.restrict(Payroll.noise(0.5));
      for (String diagnosis : List.of("flu", "cold")) {
        pay.service.explain(
            "SELECT COUNT(*) FROM pay WHERE id = PUBLIC(3) AND diagnosis = PUBLIC('"
                + diagnosis
                + "') AND name = 'x'");
        Program program = pay.service.programs(0, 0).get(0);
        assertThat(program.chunk(0, 0).used()).hasSize(program.circuit().operands());
      }
    }
  }
}
