package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.gateway.user.Users;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code tacit gateway user}. */
@Command(
    name = "user",
    description = "Add, list and revoke users. A running gateway follows at once.",
    synopsisSubcommandLabel = "COMMAND")
final class GatewayUserCommand {
  @ParentCommand private @Nullable GatewayCommand parent;

  @Command(description = "Add a user, and print their token. It is not shown again.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--writer", description = "Let them load, change and drop tables.")
          boolean writer) {
    print(users().add(name, writer));
  }

  @Command(description = "Show each user, and whether they can write.")
  void list() {
    users().list().forEach(user -> print(user.name() + (user.writer() ? "\twriter" : "\treader")));
  }

  @Command(description = "Turn a user away, on open connections too.")
  void revoke(@Parameters(paramLabel = "NAME") String name) {
    users().revoke(name);
    print("Revoked " + name);
  }

  private Users users() {
    return new Users(requireNonNull(parent).usersFile());
  }

  private void print(String line) {
    requireNonNull(parent).terminal.out().println(line);
  }
}
