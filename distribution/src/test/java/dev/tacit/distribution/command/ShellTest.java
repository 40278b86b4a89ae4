package dev.tacit.distribution.command;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Screen;
import dev.tacit.distribution.harness.WireRecorder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The shell, as a person at a terminal uses it. */
@EnabledOnOs(OS.LINUX)
class ShellTest {
  /** It would set the window's title, and turn the line around. */
  private static final String HOSTILE = "\033]0;title\007" + Character.toString(0x202E);

  private static final String SPELLED = "\\u001B]0;title\\u0007\\u202E";

  @TempDir static Path directory;
  private static LiveService live;
  private static Path installed;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    live.load("sales", "city,amount\nOslo,12.50\na\\b!c,7.25\nx" + HOSTILE + "x,1.00\n");
    installed = Screen.install(directory.resolve("installed"));
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static Map<String, String> user(String name, URI service) {
    Map<String, String> variables = new HashMap<>(live.variables(service, live.token));
    variables.put("TACIT_HOME", directory.resolve(name).toString());
    return variables;
  }

  @Test
  void statementsAreCompletedContinuedTimedAndRecalled() throws Exception {
    Map<String, String> variables = user("ada", live.service.uri());
    try (Screen screen = new Screen(installed, variables, "sql --format csv")) {
      screen.enter("\\d\r");
      screen.await("sales,public,3,2");
      screen.enter("sele\tsum(amou\t) from sal\t\r");
      screen.await("...");
      screen.type("where city = 'a\\b!c';\r");
      screen.await("7.25");
      screen.await("1 row in ");
      screen.enter("\033OA\r");
      screen.await("7.25");
      screen.enter("SELECT city from sales WHERE city = hush;\r");
      screen.await("error UNKNOWN_COLUMN");
      screen.enter("SELECT SUM(amount) from sales;\r");
      screen.await("1 row in ");
      screen.enter("SELECT discarded");
      screen.await("discarded");
      screen.type(Screen.CTRL_C);
      screen.enter(" SELECT city FROM sales WHERE city <> 'unkept'; SELEC 1;\r");
      screen.await("x" + SPELLED + "x");
      screen.await("error SYNTAX_ERROR");
      screen.enter("\004");
      assertThat(screen.exitStatus()).isZero();
      assertThat(screen.text()).doesNotContain("\033]0;", Character.toString(0x202E));
    }
    Path history = directory.resolve("ada/history-v2");
    assertThat(Files.getPosixFilePermissions(history))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.readAllLines(history))
        .hasSize(3)
        .allMatch(line -> line.contains("from sales"))
        .noneMatch(line -> line.contains("b!c") || line.contains("hush"));

    try (Screen screen = new Screen(installed, variables, "sql --format csv >answers.csv")) {
      screen.enter("\033OA\r");
      screen.await("1 row in ");
      screen.enter("SELECT city FROM sales WHERE amount < 2;\r");
      screen.await("1 row in ");
      screen.enter("\\q\r");
      assertThat(screen.exitStatus()).isZero();
    }
    assertThat(Files.readString(installed.resolve("answers.csv")))
        .isEqualTo("sum\n20.75\ncity\nx" + HOSTILE + "x\n");
  }

  @Test
  void controlCCancelsOnTheServiceAndKeepsTheShell() throws Exception {
    live.load(
        "wide",
        new Random(4)
            .longs(100_000, 0, 1L << 40)
            .mapToObj(Long::toString)
            .collect(Collectors.joining("\n", "x\n", "\n")));
    Semaphore planning = new Semaphore(0);
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        Screen screen = new Screen(installed, user("bo", wire.uri()), "sql --no-history")) {
      wire.waitMillis = 20;
      wire.before =
          path -> {
            if (path.endsWith("/plans")) {
              planning.acquireUninterruptibly();
            }
          };
      try {
        screen.enter(
            "SELECT SUM(x) FROM wide WHERE x BETWEEN 5 AND 500000000000; DROP TABLE wide;\r");
        screen.await("s  Ctrl-C cancels");
      } finally {
        planning.release(100);
      }
      awaitExchange(wire, "GET /v1/queries/");
      screen.type(Screen.CTRL_C);
      screen.await("error CANCELLED");
      assertThat(awaitExchange(wire, "DELETE /v1/queries/").response()).contains("CANCELLED");
      screen.enter("\\d wide\r");
      screen.await("wide: public, 100,000 rows");
      screen.enter("exit\r");
      assertThat(screen.exitStatus()).isZero();
    }
    assertThat(directory.resolve("bo/history-v2")).doesNotExist();
  }

  private static WireRecorder.Exchange awaitExchange(WireRecorder wire, String start)
      throws Exception {
    List<WireRecorder.Exchange> found = new ArrayList<>();
    eventually(
        start,
        () -> found.addAll(wire.seen().stream().filter(e -> e.line().startsWith(start)).toList()));
    return found.get(0);
  }
}
