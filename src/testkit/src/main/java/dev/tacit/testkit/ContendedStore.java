package dev.tacit.testkit;

import com.google.common.reflect.Reflection;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.sdk.vault.Store;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One client's way to a shared {@link InterpretedStore}, with a hook for what others do meanwhile.
 */
public final class ContendedStore {
  /**
   * Called with the name of each request before it is made, and as "committed" before the reply to
   * a commit.
   */
  public Consumer<String> onCall = call -> {};

  public final Store store;

  private static final Set<String> REQUESTS =
      Set.of(
          "snapshot",
          "read",
          "manifest",
          "log",
          "dictionary",
          "chunk",
          "pages",
          "upload",
          "put",
          "stage",
          "turn");

  public ContendedStore(InterpretedStore shared) {
    this.store = watch(Store.class, shared);
  }

  private <T> T watch(Class<T> type, T target) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          List<String> changed =
              arguments != null && arguments[0] instanceof Commit commit
                  ? commit.tables().stream()
                      .filter(Commit.Table::changes)
                      .map(Commit.Table::name)
                      .toList()
                  : List.of();
          if (REQUESTS.contains(method.getName())) {
            onCall.accept(method.getName());
          }
          changed.forEach(table -> onCall.accept("commit " + table));
          Object result;
          try {
            result = method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          changed.forEach(table -> onCall.accept("committed " + table));
          return result instanceof Store.Reader reader
              ? watch(Store.Reader.class, reader)
              : result instanceof Store.Upload upload ? watch(Store.Upload.class, upload) : result;
        });
  }
}
