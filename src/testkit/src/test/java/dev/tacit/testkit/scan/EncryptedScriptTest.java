package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sql.change.Change;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Golden;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.SqlScript;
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
  private final Golden golden = new Golden("encrypted");

  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    Stream<DynamicTest> cases =
        SqlScript.read("tables", "answers", "composed", "faults", "encrypted").stream()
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
                            assertThat(store.scans)
                                .noneMatch(scan -> scan.template().contains("hush"));
                          }
                        }));
    return Stream.concat(cases, Stream.of(DynamicTest.dynamicTest("plans", golden::check)));
  }

  private List<List<Object>> run(String sql) {
    try {
      if (Change.parse(sql, List.of()).isPresent()) {
        return List.of(List.of(store.change(sql)));
      }
      List<List<Object>> rows = Answers.rows(store.query(sql));
      golden.add(sql, store.scans);
      return rows;
    } catch (TacitException e) {
      throw new TacitException(
          e.code(),
          e.getMessage() + (sql.contains("hush") ? "" : " In: " + sql.replace("\n", " ")),
          e);
    }
  }
}
