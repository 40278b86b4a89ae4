package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sql.parse.SqlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The statements of earlier shells, one on each line, with a {@code ?} for each constant. */
final class HistoryFile {
  private static final String NAME = "history-v2";

  /** JLine's format: a time, a colon, and whatever was typed, with escaped line breaks. */
  private static final String UNMASKED = "history-v1";

  private static final int KEPT = 500;

  /** Where a masked statement may hold a value that lacks its single quotes. */
  private static final Pattern DOUBTFUL =
      Pattern.compile(
          "(?i)^(?!select|with|insert|update|delete|create|alter|drop)|['\"]|/\\*|\\?\\p{L}"
              + "|([=<>]|\\b(i?like|between|then|else)\\b) ?[\\p{L}_][\\p{L}\\w]*+(?![.(])"
              + "|\\b(values|in) ?\\((?!select)([^\\p{L})]|\\) ?,|null)*+\\p{L}");

  final Path path;
  private final Terminal terminal;
  private List<String> earlier = List.of();

  private HistoryFile(Path path, Terminal terminal) {
    this.path = path;
    this.terminal = terminal;
  }

  /** Empty if history is not wanted or cannot be kept private. An unmasked one goes either way. */
  static Optional<HistoryFile> open(Terminal terminal, boolean wanted) {
    Environment environment = new Environment(terminal.variables());
    String setting = wanted ? environment.variable("TACIT_HISTORY").orElse("on") : "off";
    if (!setting.matches("on|off")) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "TACIT_HISTORY is not usable. Set it to on or off.");
    }
    HistoryFile history = new HistoryFile(environment.home().resolve(NAME), terminal);
    try {
      history.migrate(environment.home().resolve(UNMASKED));
      if (setting.equals("off")) {
        return Optional.empty();
      }
      history.read();
      return Optional.of(history);
    } catch (IOException e) {
      history.complain();
      return Optional.empty();
    }
  }

  List<String> earlier() {
    return earlier;
  }

  /** Only for input that ran without an error: in any other, a constant can pass for a name. */
  void add(String input) {
    try {
      append(masked(input).stream().toList());
    } catch (IOException e) {
      complain();
    }
  }

  private static Optional<String> masked(String input) {
    // Whoever escapes a quote so means the text to go on, and its rest would pass for names.
    boolean foreign = input.contains("\\'");
    String line = SqlText.masked(SqlText.tokens(input)).replaceAll("\\R", " ");
    return foreign || line.isEmpty() || input.startsWith(" ")
        ? Optional.empty()
        : Optional.of(line);
  }

  /** That file does not say which statements failed, so any that may have are left out. */
  private void migrate(Path old) throws IOException {
    if (Files.isRegularFile(old, NOFOLLOW_LINKS)) {
      List<String> lines =
          lines(old).stream()
              .map(line -> line.replaceFirst("^\\d+:", "").replace("\\n", "\n"))
              .filter(input -> !input.contains("\\"))
              .flatMap(input -> masked(input).stream())
              .filter(line -> !DOUBTFUL.matcher(line).find())
              .toList();
      Files.delete(old);
      terminal.err().println("note: Removed " + old + ", which held constants in plain text.");
      append(lines);
    }
  }

  private void read() throws IOException {
    append(List.of());
    List<String> all = lines(path);
    earlier = all.subList(Math.max(0, all.size() - KEPT), all.size());
    if (all.size() > 2 * KEPT) {
      Files.write(path, earlier);
    }
  }

  private static List<String> lines(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).lines().toList();
  }

  private void append(List<String> lines) throws IOException {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      PrivateFiles.createIfAbsent(path, new byte[0]);
    }
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      throw new IOException("it is not a plain file");
    }
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
    Files.write(path, lines, StandardOpenOption.APPEND);
  }

  private void complain() {
    terminal
        .err()
        .println(
            "note: This shell keeps no history, since it cannot write "
                + path
                + ". Remove the file, or set TACIT_HISTORY=off.");
  }
}
