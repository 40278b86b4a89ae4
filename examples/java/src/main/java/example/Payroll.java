package example;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;

/** Encrypts a small table, and asks a question whose constant and answer the service never sees. */
public final class Payroll {
  private static final String CSV =
      """
      team,salary,hired
      ops,4100.50,2021-03-01
      ops,3900.25,2023-09-15
      lab,5200.00,2022-01-10
      lab,4800.10,2024-02-01
      """;

  private Payroll() {}

  public static void main(String[] args) throws IOException {
    Path file = Files.writeString(Files.createTempFile("payroll", ".csv"), CSV);
    // This finds a local `tacit serve`, or reads TACIT_URL and TACIT_TOKEN.
    try (TacitClient tacit = TacitClient.connect()) {
      tacit.loadEncrypted("example_payroll", file, LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
      QueryResult result =
          tacit.query(
              "SELECT team, SUM(salary) AS total FROM example_payroll WHERE hired >= ?"
                  + " GROUP BY team ORDER BY team",
              LocalDate.of(2022, 1, 1));
      for (Row row : result.rows()) {
        System.out.println(row.get("team") + " " + row.get("total", BigDecimal.class));
      }
    } finally {
      Files.delete(file);
    }
  }
}
