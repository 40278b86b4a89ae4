package dev.tacit.testkit.restricted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;

/** A restricted table with tables to join it to, interpreted, and their copies in DuckDB. */
final class Payroll implements AutoCloseable {
  static final List<String> UNPUBLISHED =
      List.of("id", "name", "diagnosis", "salary", "bonus", "rate", "boss");

  /** Teams have from 1 to 25 rows. */
  static final String ROWS =
      """
      SELECT i AS id, 'n' || i AS name, ['flu', 'cold', 'none'][i * 7 % 3 + 1] AS diagnosis,
        't' || floor(sqrt(i))::INT AS team, ['Oslo', 'Lima', NULL][i * i % 5 % 3 + 1] AS city, i * 5 % 4 AS grade,
        DATE '2024-01-28' + (i * 3 % 7)::INT AS hired, (1000 + i * 7919 % 5000 + i % 4 / 4.0)::DECIMAL(6,2) AS salary,
        CASE WHEN i % 3 > 0 THEN i % 11 - 3 END AS bonus, (i % 8 / 4.0)::DECIMAL(3,2) AS rate, i // 6 AS boss
      FROM range(169) r(i)\
      """;

  final InterpretedService service;
  final PlainDatabase reference = Answers.reference();
  private final Path directory;

  Payroll(Path directory) throws SQLException, IOException {
    this.directory = Files.createTempDirectory(directory, "pay");
    this.service = new InterpretedService(this.directory);
    service.options = PlannerOptions.DEFAULT;
    table("teams", "SELECT 't' || i AS team, i % 3 AS floor FROM range(11) r(i)");
    table("visits", "SELECT 't' || i % 2 AS team, i AS day FROM range(4) r(i)");
    table("pay", ROWS);
  }

  void table(String name, String rows) throws SQLException {
    service.load(name, Answers.table(reference, directory, name, rows), FileOptions.DEFAULT);
  }

  void restrict(RowProtection protection) {
    service.restrict("pay", new Policy(true, UNPUBLISHED, protection));
  }

  static RowProtection.Noisy noise(double epsilon) {
    return new RowProtection.Noisy(
        BigDecimal.valueOf(epsilon),
        null,
        null,
        null,
        Map.of(
            "salary",
            bounds(0, 6000),
            "bonus",
            bounds(-3, 7),
            "rate",
            bounds(0, 2),
            "id",
            bounds(0, 200),
            "boss",
            bounds(0, 50)));
  }

  static RowProtection.Bounds bounds(long low, long high) {
    return new RowProtection.Bounds(BigDecimal.valueOf(low), BigDecimal.valueOf(high));
  }

  List<List<Object>> rows(String sql) {
    return Answers.rows(service.query(sql));
  }

  /** It must come before any round. */
  TacitException refusal(String sql) {
    TacitException refusal =
        Assertions.catchThrowableOfType(TacitException.class, () -> service.query(sql));
    assertThat(refusal).as(sql).isNotNull();
    assertThat(service.inputs).as(sql).isEmpty();
    return refusal;
  }

  @Override
  public void close() throws SQLException {
    service.close();
    reference.close();
  }
}
