package dev.tacit.distribution;

import com.google.common.base.Throwables;
import dev.tacit.bridge.Engine;
import dev.tacit.cli.Sizes;
import dev.tacit.cli.Terminal;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.Keys;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;

/** {@code tacit doctor}. */
@Command(
    name = "doctor",
    description = "Check this machine, the keyring and the service, and say what to mend.")
final class DoctorCommand implements Callable<Integer> {
  private static final int PATIENCE_SECONDS = 20;

  private final Terminal terminal;
  private final Environment environment;
  private boolean failed;

  DoctorCommand(Terminal terminal) {
    this.terminal = terminal;
    this.environment = new Environment(terminal.variables());
  }

  @Override
  public Integer call() {
    terminal
        .out()
        .printf(
            "%s on Java %s, %s %s, with a heap of up to %d MB%n",
            Main.version(),
            System.getProperty("java.version"),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            Runtime.getRuntime().maxMemory() / 1_000_000);
    check("engine", () -> "loads, with " + Engine.kernels() + " kernels");
    check("files", DoctorCommand::fileReader);
    check("keyring", this::keyring);
    if (check("service", () -> withClient(client -> service()))) {
      check("tables", () -> withClient(this::tableKeys));
    }
    return failed ? 1 : 0;
  }

  /** A check returns what it found, or fails with the remedy. */
  private boolean check(String subject, Supplier<String> check) {
    boolean passed = true;
    String finding;
    try {
      finding = check.get();
    } catch (TacitException e) {
      passed = false;
      finding = String.valueOf(e.getMessage()).replace('\n', ' ');
    }
    terminal.out().printf("%-4s  %-7s  %s%n", passed ? "ok" : "FAIL", subject, finding);
    terminal.out().flush();
    failed |= !passed;
    return passed;
  }

  private static String fileReader() {
    try (PlainDatabase unused = new PlainDatabase()) {
      return "DuckDB loads";
    } catch (SQLException | RuntimeException | LinkageError e) {
      throw fault(
          "DuckDB, which reads files, does not load ("
              + Throwables.getRootCause(e)
              + "). Set java.io.tmpdir to a writable directory that allows execution, and see"
              + " docs/packages.md for the platforms.");
    }
  }

  private String keyring() {
    Keys keyring = Keys.open(terminal.variables());
    List<KeyInfo> keys = keyring.list();
    keys.forEach(this::checkKey);
    if (keyring.isRotating()) {
      throw fault("A rotation is unfinished. Run `tacit keys rotate`.");
    }
    Path home = environment.home().toAbsolutePath();
    if (!keys.isEmpty()) {
      return Sizes.count(keys.size(), "key") + " in " + home;
    }
    Path existing = home;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw fault("No key can be made in " + home + ". Set TACIT_HOME to a writable directory.");
    }
    return "empty; the first query makes a key in " + home;
  }

  private void checkKey(KeyInfo key) {
    switch (key.protection()) {
      case UNREADABLE ->
          throw fault(key.file() + " cannot be read. Restore it from a backup, or upgrade Tacit.");
      case PASSPHRASE -> require("TACIT_PASSPHRASE", key);
      case KEY_STORE -> require("TACIT_KEY_STORE", key);
      case NONE -> {}
    }
    try {
      if (Files.getPosixFilePermissions(key.file()).contains(PosixFilePermission.OTHERS_READ)) {
        throw fault("Any user may read a key file. Run: chmod 600 " + key.file());
      }
    } catch (IOException e) {
      throw fault(key.file() + " cannot be examined (" + e + "). Check its directory.");
    }
  }

  private void require(String variable, KeyInfo key) {
    if (environment.variable(variable).isEmpty()) {
      throw fault(key.file() + " is protected. Set " + variable + ".");
    }
  }

  private String service() {
    return environment.variable("TACIT_URL").orElse("the local `tacit serve`")
        + " takes the token, and lists "
        + Sizes.count(tables().size(), "table");
  }

  /** Planning a query opens the table's key and checks its seal, and runs nothing. */
  private String tableKeys(TacitClient client) {
    Map<String, String> tableByKey = new TreeMap<>();
    for (TableInfo table : tables()) {
      if (table.encryption() != null && !table.view()) {
        tableByKey.putIfAbsent(table.encryption().keyId(), table.name());
      }
    }
    tableByKey
        .values()
        .forEach(table -> client.explain("SELECT COUNT(*) FROM " + SqlWriter.name(table)));
    return tableByKey.isEmpty() ? "none is encrypted" : "the keyring opens their keys";
  }

  /** A client's own list would pin them, and so make a home that may be mistyped. */
  private List<TableInfo> tables() {
    return new Environment(withoutRetries()).api().snapshot(new Activity()).tables();
  }

  private Map<String, String> withoutRetries() {
    Map<String, String> variables = new HashMap<>(terminal.variables());
    variables.put("TACIT_RETRY_SECONDS", "0");
    return variables;
  }

  private String withClient(Function<TacitClient, String> check) {
    try (TacitClient client = TacitClient.connect(withoutRetries())) {
      return CompletableFuture.supplyAsync(() -> check.apply(client))
          .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw fault(
          "There was no answer in " + PATIENCE_SECONDS + " s. Check TACIT_URL and the service.");
    }
  }

  private static TacitException fault(String message) {
    return new TacitException(ErrorCode.CONFIGURATION, message);
  }
}
