package dev.tacit.service;

import com.google.common.collect.Maps;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.Storage;
import dev.tacit.runtime.execute.Cluster;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.io.IOException;
import java.io.Reader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Loads the Spark executor apart from the service, whose libraries are of other versions than
 * Spark's.
 */
final class SparkLoader {
  private static final List<String> SHARED =
      List.of("dev.tacit.protocol.", "dev.tacit.bridge.", "dev.tacit.runtime.", "org.slf4j.");
  private static final int SHORTEST_SECRET = 16;

  private SparkLoader() {}

  static Executor open(ServiceSettings settings, Storage storage, Executor inProcess) {
    String master = settings.text(Setting.SPARK_MASTER).orElseThrow();
    if (!master.matches("spark://[\\w.-]+:\\d{1,4}\\d?(,[\\w.-]+:\\d{1,5})*|k8s://\\S+")) {
      throw Setting.SPARK_MASTER.wrong("Give spark://HOST:PORT, or k8s://https://HOST:PORT.");
    }
    String secret = settings.text(Setting.SPARK_SECRET).orElse("");
    if (master.startsWith("spark:") && secret.length() < SHORTEST_SECRET) {
      throw Setting.SPARK_SECRET.wrong(
          "Give the cluster's secret, of at least " + SHORTEST_SECRET + " characters.");
    }
    Cluster.Settings cluster =
        new Cluster.Settings(
            master,
            secret,
            (int) settings.number(Setting.SPARK_EXECUTORS),
            (int) settings.number(Setting.SPARK_CORES),
            settings.number(Setting.SPARK_MIN_SECONDS),
            settings.duration(Setting.SPARK_WAIT_SECONDS),
            storage,
            properties(settings));
    return ServiceLoader.load(
            Cluster.class, new URLClassLoader("spark", jars(settings), new Shared()))
        .findFirst()
        .orElseThrow(SparkLoader::noHome)
        .open(cluster, inProcess);
  }

  private static Map<String, String> properties(ServiceSettings settings) {
    Properties properties = new Properties();
    properties.setProperty("spark.local.dir", settings.scratch().resolve("spark").toString());
    // A service on loopback opens no other address for Spark either.
    settings
        .text(Setting.SPARK_DRIVER_HOST)
        .or(() -> Optional.of(settings.address()).filter(address -> address.startsWith("127.")))
        .ifPresent(host -> properties.setProperty("spark.driver.host", host));
    Optional<Path> file = settings.text(Setting.SPARK_PROPERTIES).map(Path::of);
    if (file.isPresent()) {
      try (Reader lines = Files.newBufferedReader(file.get())) {
        properties.load(lines);
      } catch (IOException | IllegalArgumentException e) {
        throw Setting.SPARK_PROPERTIES.wrong("Give the path of a readable properties file.");
      }
    }
    return Maps.fromProperties(properties);
  }

  private static URL[] jars(ServiceSettings settings) {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files =
        Files.list(
            Path.of(settings.text(Setting.SPARK_HOME).orElseThrow(SparkLoader::noHome), "jars"))) {
      for (Path jar : files.sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
    } catch (IOException e) {
      throw noHome();
    }
    return jars.toArray(URL[]::new);
  }

  private static TacitException noHome() {
    return Setting.SPARK_HOME.wrong(
        "Give the Spark folder of this build of Tacit, as docs/scale-out.md says.");
  }

  /** The platform, and the classes through which the two sides meet. */
  private static final class Shared extends ClassLoader {
    Shared() {
      super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return SHARED.stream().anyMatch(name::startsWith)
          ? SparkLoader.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }
}
