package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.LoadFlags;
import dev.tacit.protocol.error.SettingNames;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.util.Map;

/**
 * What a command reads and writes. Results go to {@link #out}, everything else to {@link #err}.
 * Both spell out control characters, since names, values and messages come from other people.
 */
public final class Terminal {
  static final SettingNames SETTINGS =
      new SettingNames("--max-rows", "--max-read %s", "`tacit sql --stream`", LoadFlags.AS_WRITTEN);

  private final Reader in;
  private final PrintWriter out;
  private final PrintWriter data;
  private final StatusLine status;
  private final PrintWriter err;
  private final Map<String, String> variables;
  private final boolean interactive;

  /** {@code interactive} says whether a person is typing, and reading. */
  public Terminal(
      Reader in,
      PrintWriter out,
      PrintWriter err,
      Map<String, String> variables,
      boolean interactive) {
    this(in, out, err, variables, interactive, interactive);
  }

  private Terminal(
      Reader in,
      PrintWriter out,
      PrintWriter err,
      Map<String, String> variables,
      boolean interactive,
      boolean outIsScreen) {
    this.in = in;
    this.out = new PrintWriter(new InertWriter(out));
    this.data = outIsScreen ? this.out : out;
    this.status = new StatusLine(err);
    this.err = new PrintWriter(new InertWriter(status), true);
    this.variables = variables;
    this.interactive = interactive;
  }

  /**
   * The process's own streams, in UTF-8 whatever the locale. The launcher says which of them are
   * terminals, since Java cannot tell for each.
   */
  public static Terminal system() {
    return new Terminal(
        new BufferedReader(new InputStreamReader(System.in, UTF_8)),
        new PrintWriter(System.out, false, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        Boolean.getBoolean("tacit.interactive"),
        Boolean.getBoolean("tacit.screen"));
  }

  public Reader in() {
    return in;
  }

  public PrintWriter out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  public Map<String, String> variables() {
    return variables;
  }

  /** Whether a person is typing. */
  public boolean interactive() {
    return interactive;
  }

  /** Standard output for answers: exact into a pipe or a file, and {@link #out} on a screen. */
  PrintWriter data() {
    return data;
  }

  StatusLine status() {
    return status;
  }

  TacitClient connect() {
    return TacitClient.connect(variables);
  }

  public void report(TacitException failure) {
    err.println("error " + failure.code() + ": " + InertWriter.line(failure.message(SETTINGS)));
  }
}
