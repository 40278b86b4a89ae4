package dev.tacit.sdk;

import dev.tacit.sdk.http.Environment;
import dev.tacit.sdk.model.ModelDirectory;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.sql.secret.DecisionTree;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The decision trees that PREDICT can name. They lie beside the keyring, and no service gets them.
 * Every method fails with {@link TacitException}.
 */
public final class Models {
  private final ModelDirectory directory;

  /**
   * A model without its secrets.
   *
   * @param inputs in the order in which PREDICT takes them
   */
  public record Info(String name, List<String> inputs, int depth, int leaves) {}

  private Models(Path home) {
    this.directory = new ModelDirectory(home);
  }

  /** Those of the home directory that the TACIT_ variables name. */
  public static Models open(Map<String, String> variables) {
    return open(new Environment(variables).home());
  }

  public static Models open(Path home) {
    return new Models(home);
  }

  /** Reads a PMML TreeModel. It replaces a model of that name, also for clients that are open. */
  public Info importPmml(String name, Path file) {
    directory.write(name, Pmml.read(file));
    return info(name.toLowerCase(Locale.ROOT));
  }

  public List<Info> list() {
    return directory.names().stream().map(this::info).toList();
  }

  public void drop(String name) {
    directory.delete(name);
  }

  private Info info(String name) {
    DecisionTree tree = directory.stored(name);
    return new Info(
        name,
        tree.inputs().stream().map(DecisionTree.Input::name).toList(),
        tree.root().depth(),
        (int) tree.root().labels().count());
  }
}
