package dev.tacit.sdk.model;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sql.secret.DecisionTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The models of one home directory, each in a file that only its owner can read. */
public final class ModelDirectory {
  private static final String SUFFIX = ".json";
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");

  private final Path directory;

  public ModelDirectory(Path home) {
    this.directory = home.resolve("models");
  }

  /** A model to predict with. */
  public DecisionTree read(String name) {
    DecisionTree tree = stored(name);
    if (tree.version() == 1 && ordersText(tree, tree.root())) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          ("Model %s compares text by order, and was stored without the order that its file gives."
                  + " Import it again with `tacit model import %s FILE`.")
              .formatted(name, name));
    }
    return new DecisionTree(DecisionTree.VERSION, tree.inputs(), tree.labels(), tree.root());
  }

  private static boolean ordersText(DecisionTree tree, DecisionTree.Node node) {
    return (node instanceof DecisionTree.Split split
            && split.test().comparison() != null
            && !split.test().comparison().list()
            && tree.inputs().get(split.test().input()).kind() == DataType.Kind.TEXT)
        || node.branches().stream().anyMatch(branch -> ordersText(tree, branch));
  }

  /** A model as it is stored, in any version so far. */
  public DecisionTree stored(String name) {
    try {
      DecisionTree tree =
          Json.read(Files.readAllBytes(file(name)), DecisionTree.class, ErrorCode.CONFIGURATION);
      if (tree.version() > DecisionTree.VERSION) {
        throw new TacitException(
            ErrorCode.CONFIGURATION,
            "Model " + name + " was stored by a later release. Upgrade, or import it again.");
      }
      return tree;
    } catch (NoSuchFileException e) {
      throw unknown(name);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** It replaces a model of that name, at one stroke. */
  public void write(String name, DecisionTree tree) {
    Path file = file(name);
    Path draft = directory.resolve("." + UUID.randomUUID());
    try {
      PrivateFiles.createIfAbsent(draft, Json.write(tree));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  public List<String> names() {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.endsWith(SUFFIX))
          .map(name -> name.substring(0, name.length() - SUFFIX.length()))
          .sorted()
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  public void delete(String name) {
    try {
      if (!Files.deleteIfExists(file(name))) {
        throw unknown(name);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Path file(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A model's name is up to 63 letters, digits and underscores, and starts with no digit."
              + " Choose such a name.");
    }
    return directory.resolve(name.toLowerCase(Locale.ROOT) + SUFFIX);
  }

  private static TacitException unknown(String name) {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "There is no model " + name + ". Import it with `tacit model import " + name + " FILE`.");
  }

  private TacitException unusable(IOException cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot use the models in " + directory + ". Check its permissions and free space.",
        cause);
  }
}
