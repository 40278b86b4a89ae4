package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.util.Map;

/**
 * What a command reads and writes. Results go to {@code out}, everything else to {@code err}.
 *
 * @param interactive whether a person is typing
 */
public record Terminal(
    Reader in,
    PrintWriter out,
    PrintWriter err,
    Map<String, String> variables,
    boolean interactive) {
  /** The process's own streams, in UTF-8 whatever the locale. */
  public static Terminal system() {
    return new Terminal(
        new BufferedReader(new InputStreamReader(System.in, UTF_8)),
        new PrintWriter(System.out, false, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        Boolean.getBoolean("tacit.interactive"));
  }

  TacitClient connect() {
    return TacitClient.connect(variables);
  }

  public void report(TacitException failure) {
    err.println("error " + failure.code() + ": " + failure.getMessage());
  }

  @Override
  public String toString() {
    return "Terminal";
  }
}
