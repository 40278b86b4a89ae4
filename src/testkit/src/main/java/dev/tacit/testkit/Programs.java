package dev.tacit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Outside programs. A test that lacks one is skipped, or fails under {@code
 * -Dtacit.servers=required}.
 */
public final class Programs {
  private static final String TOOLS = System.getProperty("tacit.root") + "/.tools";

  private Programs() {}

  public static Path require(String name) {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return require(
        name,
        Stream.of(
                Arrays.stream(System.getenv("PATH").split(":")),
                Stream.of(TOOLS + "/bin"),
                Stream.ofNullable(versions)
                    .flatMap(Arrays::stream)
                    .map(version -> version + "/bin"))
            .flatMap(folders -> folders));
  }

  /** The Python that has psycopg. */
  public static Path python() {
    return require("python", Stream.of(TOOLS + "/venv/bin"));
  }

  private static Path require(String name, Stream<String> folders) {
    Optional<Path> found =
        folders.map(folder -> Path.of(folder, name)).filter(Files::isExecutable).findFirst();
    String missing = "Needs " + name + ", which .ci/install installs";
    assertThat(found.isPresent() || !"required".equals(System.getProperty("tacit.servers")))
        .as(missing)
        .isTrue();
    assumeTrue(found.isPresent(), missing);
    return found.get();
  }

  /** Gives what it printed, and fails unless it succeeds. */
  public static String run(Map<String, String> variables, Object... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList())
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches("(?i)PG.*|.*_proxy"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
