package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.change.Change;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.file.FileOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link SqlScript} cases, in order, on interpreted encrypted tables. */
class EncryptedScriptTest {
  /** Marks a case that may need the client to fetch the rows of an encrypted table. */
  private static final String LISTED = "-- with a row cap";

  @TempDir Path directory;

  private final InterpretedStore store = new InterpretedStore();

  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    return SqlScript.read("tables", "answers", "composed", "faults", "encrypted").stream()
        .map(
            script ->
                DynamicTest.dynamicTest(
                    script.lines().get(0),
                    () -> {
                      if (script.table() != null) {
                        store.load(
                            script.table(),
                            script.write(directory),
                            FileOptions.DEFAULT,
                            LoadMode.REPLACE,
                            Map.of());
                      } else if (script.sql().contains(LISTED)) {
                        store.maxRows = Limits.DEFAULT_ROWS;
                        script.check(this::run);
                        store.maxRows = null;
                      } else {
                        script.check(this::run);
                        assertThat(store.scans).noneMatch(scan -> scan.template().contains("hush"));
                      }
                    }));
  }

  private List<List<Object>> run(String sql) {
    try {
      return Change.parse(sql, List.of()).isPresent()
          ? List.of(List.of(store.change(sql)))
          : LiveService.rows(store.query(sql));
    } catch (TacitException e) {
      throw new TacitException(
          e.code(),
          e.getMessage() + (sql.contains("hush") ? "" : " In: " + sql.replace("\n", " ")),
          e);
    }
  }
}
