package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.gateway.user.User;
import dev.tacit.gateway.user.Users;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code tacit gateway user}. */
@Command(
    name = "user",
    description =
        "Add, list and revoke users, and set their rights. A running gateway follows at once.",
    synopsisSubcommandLabel = "COMMAND")
final class GatewayUserCommand {
  @ParentCommand private @Nullable GatewayCommand parent;

  /** With none of these, a user reads every table. */
  static final class Rights {
    @Option(names = "--writer", description = "Let them load, change and drop any table.")
    private boolean writer;

    @Option(
        names = "--read",
        paramLabel = "TABLE",
        split = ",",
        description = "Let them read these tables and views, and no others.")
    private List<String> read = new ArrayList<>();

    @Option(
        names = "--write",
        paramLabel = "TABLE",
        split = ",",
        description = "The same, and let them change the rows of these.")
    private List<String> write = new ArrayList<>();

    User.@Nullable Tables tables() {
      return read.isEmpty() && write.isEmpty()
          ? null
          : new User.Tables(stripped(read), stripped(write));
    }

    private static List<String> stripped(List<String> names) {
      return names.stream().map(String::strip).toList();
    }
  }

  @Command(description = "Add a user, and print their token. It is not shown again.")
  void add(@Parameters(paramLabel = "NAME") String name, @CommandLine.Mixin Rights rights) {
    print(users().add(name, rights.writer, rights.tables()));
  }

  @Command(description = "Replace a user's rights. With no option, they read every table.")
  void rights(@Parameters(paramLabel = "NAME") String name, @CommandLine.Mixin Rights rights) {
    users().setRights(name, rights.writer, rights.tables());
    users().list().stream().filter(user -> user.name().equals(name)).forEach(this::show);
  }

  @Command(description = "Show each user, with their rights.")
  void list() {
    users().list().forEach(this::show);
  }

  private void show(User user) {
    User.Tables tables = user.tables();
    print(
        user.name()
            + (tables == null
                ? user.writer() ? "\twriter" : "\treader"
                : listed("reads", tables.read()) + listed("writes", tables.write())));
  }

  private static String listed(String verb, List<String> tables) {
    return tables.isEmpty() ? "" : "\t" + verb + " " + String.join(",", tables);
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
