package dev.tacit.distribution;

import dev.tacit.cli.Terminal;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/**
 * Runs each command once on a tiny table. The launcher has the JVM archive the classes that this
 * loads, which halves the start-up time of every later command.
 */
public final class Rehearsal {
  private static final String SQL =
      "SELECT k, AVG(n * 2), MAX(d) FROM t WHERE d < DATE '2024-01-01' + INTERVAL '1' YEAR AND k IN"
          + " ('a') AND n BETWEEN 1 AND 2 AND EXISTS (SELECT * FROM t u WHERE u.k = t.k) GROUP BY k"
          + " HAVING COUNT(*) > 0 ORDER BY k LIMIT 1";

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path scratch = Files.createTempDirectory("tacit-rehearsal");
    ServiceSettings settings = ServiceSettings.local(scratch.resolve("service"));
    int status;
    try (TacitService service = TacitService.start(settings)) {
      Map<String, String> variables =
          Map.of(
              "TACIT_URL",
              service.uri().toString(),
              "TACIT_TOKEN",
              Files.readString(settings.tokenFile()),
              "TACIT_HOME",
              scratch.toString());
      Terminal terminal =
          new Terminal(
              Reader.nullReader(),
              new PrintWriter(Writer.nullWriter()),
              Terminal.system().err(),
              variables,
              false);
      Path table =
          Files.writeString(scratch.resolve("t.csv"), "k,n,d\na,1.5,2024-01-01\nb,2,2024-02-01\n");
      status =
          Main.run(terminal, "load", "--public", "t", table.toString())
              + Main.run(terminal, "sql", "--format", "json", SQL)
              + Main.run(terminal, "explain", SQL);
    } finally {
      FileSystemUtils.deleteRecursively(scratch);
    }
    System.exit(status);
  }
}
