package dev.tacit.cli;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import dev.tacit.sdk.RotationResult;
import dev.tacit.sdk.TacitClient;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit keys}. */
@Command(
    name = "keys",
    description = "Create, list, export, import, protect and rotate keys.",
    synopsisSubcommandLabel = "COMMAND")
public final class KeysCommand {
  private static final String EXPORT_PASSPHRASE = "TACIT_EXPORT_PASSPHRASE";
  private static final String NEW_PASSPHRASE = "TACIT_NEW_PASSPHRASE";

  private final Terminal terminal;

  /** What `protect` puts in place of a passphrase. */
  static final class Instead {
    @Option(
        names = "--key-store",
        paramLabel = "URI",
        description = "Use a key store, such as keyset:/run/secrets/tacit.json.")
    @Nullable String store;

    @Option(names = "--none", description = "Leave the keys unencrypted.")
    boolean none;
  }

  public KeysCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(description = "Make the key that new tables get. Existing tables keep theirs.")
  void create(
      @Option(
              names = "--security",
              paramLabel = "128|192|256",
              defaultValue = "" + TableRings.DEFAULT_SECURITY,
              description = "The tables' bits of security (default: ${DEFAULT-VALUE}).")
          int security,
      @Option(
              names = "--depth",
              paramLabel = "N",
              defaultValue = "" + TableRings.DEFAULT_DEPTH,
              description =
                  "The tables' depth (default: ${DEFAULT-VALUE}); 21 for the word layout.")
          int depth,
      @Option(
              names = "--queries",
              description = "Make the keys for public tables instead, which a gateway needs.")
          boolean queries) {
    if (queries) {
      terminal
          .out()
          .println("Created " + Sizes.count(keys().createQueryKeys().size(), "query key"));
      return;
    }
    KeyInfo key = keys().create(security, depth);
    terminal.out().println("Created key " + key.id() + " for new tables on " + key.ring());
    note("It is in " + key.file() + ". Back it up with `tacit keys export FILE`.");
  }

  @Command(description = "Show each key, and its tables if the service is reachable.")
  void list() {
    KeyList.print(keys(), terminal);
  }

  @Command(
      description =
          "Write the table keys to a new file, under a passphrase from "
              + EXPORT_PASSPHRASE
              + " or a prompt.")
  void export(
      @Parameters(paramLabel = "FILE") Path file,
      @Option(names = "--key", split = ",", paramLabel = "ID", description = "Only these keys.")
          @Nullable List<String> ids) {
    List<KeyInfo> keys =
        keys()
            .exportTo(
                file,
                Passphrases.chosen(terminal, EXPORT_PASSPHRASE),
                ids == null ? new String[0] : ids.toArray(String[]::new));
    terminal.out().println("Exported " + Sizes.count(keys.size(), "key") + " to " + file);
  }

  @Command(
      name = "import",
      description =
          "Add the keys of an export, whose passphrase comes from "
              + EXPORT_PASSPHRASE
              + " or a prompt. No key is replaced.")
  void importFrom(@Parameters(paramLabel = "FILE") Path file) {
    List<KeyInfo> keys = keys().importFrom(file, Passphrases.existing(terminal, EXPORT_PASSPHRASE));
    terminal.out().println("Imported " + Sizes.count(keys.size(), "new key"));
    keys.forEach(key -> terminal.out().println("  " + key.id() + "  " + key.ring()));
  }

  @Command(
      description =
          "Put every key under a new passphrase, from "
              + NEW_PASSPHRASE
              + " or a prompt, or under a key store.")
  void protect(@ArgGroup @Nullable Instead instead) {
    KeyProtection next = KeyProtection.NONE;
    String then = "Unset TACIT_PASSPHRASE and TACIT_KEY_STORE, or new keys will be under them.";
    if (instead == null) {
      next = KeyProtection.passphrase(Passphrases.chosen(terminal, NEW_PASSPHRASE));
      then = "From now on, clients need the new passphrase in TACIT_PASSPHRASE.";
    } else if (instead.store != null) {
      next = KeyProtection.keyStore(instead.store);
      then = "From now on, clients need the store's URI in TACIT_KEY_STORE.";
    }
    terminal
        .out()
        .println("Changed the protection of " + Sizes.count(keys().protect(next).size(), "key"));
    note(then + " Copies of the key files keep the protection that they had.");
  }

  @Command(
      description =
          "Make new keys, and encrypt every table again under them. Tables stay in use. If it is"
              + " interrupted, run it again.")
  void rotate() {
    RotationResult result;
    try (TacitClient client = terminal.connect()) {
      // Ctrl-C ends the process, and closing the client withdraws what it has uploaded.
      Thread cancel = new Thread(client::close);
      Runtime.getRuntime().addShutdownHook(cancel);
      result = client.rotateKeys(ChangeReport.ofStatement(terminal));
      Runtime.getRuntime().removeShutdownHook(cancel);
    }
    terminal.out().println("Rotated " + Sizes.count(result.rotated().size(), "table"));
    if (!result.skipped().isEmpty()) {
      terminal
          .out()
          .println(
              "Skipped, since this keyring lacks their keys: "
                  + String.join(", ", result.skipped()));
    }
    note(
        "Run `tacit keys export FILE` for a backup, and import it into any other keyring that"
            + " reads these tables. The old keys stay; `tacit keys list` shows them.");
  }

  private Keys keys() {
    return Keys.open(terminal.variables());
  }

  private void note(String sentence) {
    terminal.err().println("note: " + sentence);
  }
}
