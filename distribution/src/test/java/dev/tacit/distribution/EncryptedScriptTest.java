package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.planner.change.Change;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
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
  /** Marks a case that an encrypted table must refuse. */
  private static final String PUBLIC_ONLY = "-- public only";

  @TempDir Path directory;

  private final InterpretedStore store = new InterpretedStore();

  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    return SqlScript.read("tables", "answers", "faults", "encrypted").stream()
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
                      } else if (script.sql().contains(PUBLIC_ONLY)) {
                        assertThat(
                                catchThrowableOfType(TacitException.class, () -> run(script.sql())))
                            .extracting(TacitException::code)
                            .isIn(ErrorCode.UNSUPPORTED, ErrorCode.LIMIT_EXCEEDED);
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
