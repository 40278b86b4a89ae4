package dev.tacit.distribution.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reaches a live service as an application would: by a JDBC URL, or from another JVM. */
public final class Application {
  private Application() {}

  /** With no retries, so that a test sees each failure. */
  public static String jdbcUrl(LiveService live, URI address) {
    String home = URLEncoder.encode(live.home().toString(), UTF_8).replace("+", "%20");
    return "jdbc:tacit:" + address + "?retrySeconds=0&home=" + home;
  }

  /**
   * Runs a program beside the keyring with the service's variables, and returns all that it
   * printed.
   *
   * @param code a jar or a directory, which goes before the test's class path
   */
  public static String java(LiveService live, Path code, String... mainAndArguments)
      throws IOException, InterruptedException {
    Path directory = live.home().getParent();
    // sqlline brings its own JLine, which must not find parts of another.
    String classPath =
        Stream.concat(
                Stream.of(code.toString()),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(entry -> !entry.contains("jline")))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + directory,
                "-cp",
                classPath));
    command.addAll(List.of(mainAndArguments));
    Path output = Files.createTempFile(directory, "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().clear();
    builder.environment().putAll(live.variables(live.service.uri(), live.token));
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the program ends").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output);
  }

  /** The rest of a result on one line: the named columns, or all. */
  public static String text(ResultSet result, String... columns) throws SQLException {
    StringJoiner rows = new StringJoiner("; ");
    while (result.next()) {
      StringJoiner row = new StringJoiner(" ");
      for (int i = 0;
          i < (columns.length > 0 ? columns.length : result.getMetaData().getColumnCount());
          i++) {
        row.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
      }
      rows.add(row.toString());
    }
    return rows.toString();
  }
}
