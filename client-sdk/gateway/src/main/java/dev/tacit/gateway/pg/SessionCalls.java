package dev.tacit.gateway.pg;

import com.google.common.primitives.Longs;
import dev.tacit.gateway.user.Awaited;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions that change a connection: set_config, and those of advisory locks.
 *
 * @param waitFor returns once a wait has ended or is given up
 */
record SessionCalls(Variables variables, AdvisoryLocks.Holder locks, Consumer<Awaited> waitFor) {
  /** current_setting as the catalog spells it. Beside set_config it must be called in its turn. */
  static final String READ = "tacit_current_setting";

  private static final Pattern NAMES =
      Pattern.compile(
          "set_config|pg_advisory_unlock(_all|_shared)?|pg_(try_)?advisory_(xact_)?lock(_shared)?");

  static boolean has(String function) {
    return NAMES.matcher(function).matches();
  }

  /** A value of the function's type. */
  static Object sample(String function) {
    return function.matches("pg_try_.*|pg_advisory_unlock(_shared)?") ? false : "";
  }

  @Nullable Object call(String function, List<@Nullable Object> arguments) {
    if (function.equals("set_config")) {
      if (arguments.size() != 3
          || !(arguments.get(0) instanceof String name)
          || !(arguments.get(1) instanceof String value)) {
        throw new PgException(
            "42883", "set_config takes a name, a value and a boolean. Give these.");
      }
      variables.set(
          name, value, Set.of("true", "t", "on").contains(String.valueOf(arguments.get(2))));
      return variables.show(name);
    } else if (function.equals(READ)) {
      String name = String.valueOf(arguments.isEmpty() ? "" : arguments.get(0));
      return arguments.contains(true) ? variables.all().get(name) : variables.show(name);
    } else if (function.endsWith("_all")) {
      locks.unlockAll(false);
      return "";
    }
    List<Long> key =
        arguments.stream()
            .flatMap(argument -> Stream.ofNullable(Longs.tryParse(String.valueOf(argument))))
            .toList();
    if (key.size() != arguments.size() || key.isEmpty() || key.size() > 2) {
      throw new PgException(
          "42883", "An advisory lock's key is one or two whole numbers. Give such a key.");
    }
    AdvisoryLocks.Lock lock =
        new AdvisoryLocks.Lock(key, function.endsWith("_shared"), function.contains("_xact_"));
    if (function.contains("unlock")) {
      return locks.unlock(lock);
    } else if (function.startsWith("pg_try_")) {
      return locks.tryLock(lock) && taken(lock);
    }
    locks.lock(lock, waitFor);
    taken(lock);
    return "";
  }

  private boolean taken(AdvisoryLocks.Lock lock) {
    if (lock.brief()) {
      variables.undo.add(() -> locks.unlock(lock));
    }
    return true;
  }
}
