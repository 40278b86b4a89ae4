package dev.tacit.distribution.harness;

import static dev.tacit.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** The archive's launcher on a real pseudo-terminal, which util-linux's {@code script} provides. */
public final class Screen implements AutoCloseable {
  public static final String CTRL_C = "\003";

  private final Process process;
  private final Path transcript;
  private int seen;

  /** {@code arguments} is a shell's text, so it may redirect. */
  public Screen(Path installed, Map<String, String> variables, String arguments)
      throws IOException {
    transcript = Files.createTempFile(installed, "screen", ".txt");
    // A build started in the background ignores SIGINT, and so would the shell under test.
    ProcessBuilder command =
        new ProcessBuilder(
                "env",
                "--default-signal=INT",
                "script",
                "-qefc",
                "stty cols 200 rows 50; exec bin/tacit " + arguments,
                "/dev/null")
            .directory(installed.toFile())
            .redirectErrorStream(true)
            .redirectOutput(transcript.toFile());
    Map<String, String> environment = command.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.putAll(variables);
    environment.put("TERM", "xterm");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("TACIT_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    process = command.start();
  }

  /** Lays this JVM's classes out as the archive does. */
  public static Path install(Path directory) throws IOException {
    Files.copy(
        Path.of(System.getProperty("tacit.root"), "docker/tacit"),
        Files.createDirectories(directory.resolve("bin")).resolve("tacit"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Path lib = Files.createDirectories(directory.resolve("lib"));
    String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, 0);
    for (int i = 0; i < entries.length; i++) {
      Files.createSymbolicLink(lib.resolve("%03d.jar".formatted(i)), Path.of(entries[i]));
    }
    return directory;
  }

  public void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Types at the next prompt. */
  public void enter(String keys) throws Exception {
    await("tacit>");
    type(keys);
  }

  /** Waits for text after the last that was awaited, and returns all up to its end. */
  public String await(String text) throws Exception {
    try {
      eventually(text, () -> !process.isAlive() || text().indexOf(text, seen) >= 0);
    } finally {
      assertThat(text().substring(seen)).contains(text);
    }
    int from = seen;
    seen = text().indexOf(text, from) + text.length();
    return text().substring(from, seen);
  }

  public String text() throws IOException {
    return new String(Files.readAllBytes(transcript), UTF_8);
  }

  public int exitStatus() throws Exception {
    eventually("the command ends", () -> !process.isAlive());
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
