package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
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
  /** Marks a case that may need the client to read an encrypted table. */
  private static final String READS = "-- with reads";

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
                          } else if (script.sql().contains(READS)) {
                            store.paths = store.paths.withMaxRead(ReadLimit.DEFAULT);
                            script.check(this::run);
                            store.paths = store.paths.withMaxRead(ReadLimit.NOTHING);
                          } else {
                            script.check(this::run);
                            assertThat(store.scans)
                                .noneMatch(scan -> scan.template().contains("hush"));
                          }
                        }));
    return Stream.concat(cases, Stream.of(DynamicTest.dynamicTest("plans", golden::check)));
  }

  /** The answers again, with a user's default planes and paths, and with reads alone. */
  @TestFactory
  Stream<DynamicTest> onOtherPaths() throws IOException {
    List<SqlScript> scripts = SqlScript.read("tables", "answers", "composed", "faults");
    return Stream.of(PathOptions.DEFAULT, PathOptions.READ_ONLY)
        .flatMap(
            paths -> {
              InterpretedStore lean = new InterpretedStore();
              lean.lean = true;
              lean.paths = paths;
              return scripts.stream()
                  .map(
                      script ->
                          DynamicTest.dynamicTest(
                              paths.server() + " " + script.lines().get(0),
                              () -> {
                                if (script.table() != null) {
                                  lean.load(
                                      script.table(),
                                      script.write(directory),
                                      FileOptions.DEFAULT,
                                      LoadMode.REPLACE,
                                      Map.of());
                                } else {
                                  script.check(sql -> Answers.rows(lean.query(sql)));
                                }
                              }));
            });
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
