package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.Console;

/** Passphrases come from a variable or a prompt, since any user can see a command's arguments. */
final class Passphrases {
  private Passphrases() {}

  static String existing(Terminal terminal, String variable) {
    return isSet(terminal, variable)
        ? terminal.variables().getOrDefault(variable, "")
        : prompt(terminal, variable, "Passphrase: ");
  }

  /** Asked for twice, since a slip would lock the keys away. */
  static String chosen(Terminal terminal, String variable) {
    if (isSet(terminal, variable)) {
      return existing(terminal, variable);
    }
    String passphrase = prompt(terminal, variable, "New passphrase: ");
    if (!passphrase.equals(prompt(terminal, variable, "The same again: "))) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "The passphrases differ, so nothing was done. Run it again.");
    }
    return passphrase;
  }

  private static boolean isSet(Terminal terminal, String variable) {
    return !terminal.variables().getOrDefault(variable, "").isEmpty();
  }

  private static String prompt(Terminal terminal, String variable, String question) {
    Console console = terminal.interactive() ? System.console() : null;
    char[] typed = console == null ? null : console.readPassword("%s", question);
    if (typed == null) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "This needs a passphrase. Set " + variable + ", or run it on a terminal to be asked.");
    }
    return new String(typed);
  }
}
