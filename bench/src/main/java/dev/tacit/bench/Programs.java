package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs other programs, whose standard error is this one's. */
final class Programs {
  private Programs() {}

  /** The command for a class of this program, in a JVM with these options beside this one's. */
  static List<String> java(List<String> options, Class<?> main, Object... arguments) {
    return Stream.of(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
            ManagementFactory.getRuntimeMXBean().getInputArguments(),
            options,
            List.of("-cp", System.getProperty("java.class.path"), main.getName()),
            List.of(arguments))
        .flatMap(List::stream)
        .map(Object::toString)
        .toList();
  }

  /** Passes on what a server prints, and returns the first group of the first line that matches. */
  static String awaitLine(Process server, String pattern) throws IOException {
    BufferedReader log = server.inputReader(UTF_8);
    Matcher ready = Pattern.compile(pattern).matcher("");
    while (!ready.find()) {
      String line = log.readLine();
      if (line == null) {
        throw new IOException("The server did not start");
      }
      System.err.println(line);
      ready.reset(line);
    }
    Thread drain = new Thread(() -> log.lines().forEach(System.err::println));
    drain.setDaemon(true);
    drain.start();
    return ready.group(1);
  }

  /** The lines that the command prints, if it succeeds. */
  static List<String> output(List<String> command) throws IOException {
    return output(command, Map.of());
  }

  static List<String> output(List<String> command, Map<String, String> variables)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(variables);
    Process process = builder.start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      List<String> lines = output.lines().toList();
      int status = process.onExit().join().exitValue();
      if (status != 0) {
        lines.forEach(System.err::println);
        throw new IOException(Path.of(command.get(0)).getFileName() + " exited with " + status);
      }
      return lines;
    }
  }

  /** The records of a program that prints a line of JSON for each. */
  static <T> List<T> records(Class<T> type, List<String> command, Object... arguments)
      throws IOException {
    Stream<String> words = Stream.of(arguments).map(Object::toString);
    return output(Stream.concat(command.stream(), words).toList()).stream()
        .map(line -> Json.read(line.getBytes(UTF_8), type, ErrorCode.BAD_REPLY))
        .toList();
  }
}
