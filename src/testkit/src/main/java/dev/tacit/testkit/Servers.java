package dev.tacit.testkit;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container;
import org.testcontainers.containers.GenericContainer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * PostgreSQL and an S3 server: in containers where Docker runs, and otherwise those installed here.
 * With neither, tests are skipped, or fail under {@code -Dtacit.servers=required}.
 */
public final class Servers implements AutoCloseable {
  public static final String USER = "tacit";
  public static final String PASSWORD = "insecure-test-password";

  private static final List<String> WEED =
      List.of(
          "server",
          "-ip=127.0.0.1",
          "-s3",
          "-s3.port.iceberg=0",
          "-master.telemetry=false",
          "-master.volumeSizeLimitMB=200",
          "-volume.max=50",
          "-volume.minFreeSpace=0");
  private static final Map<String, String> S3_KEYS =
      Map.of("AWS_ACCESS_KEY_ID", USER, "AWS_SECRET_ACCESS_KEY", PASSWORD);

  public InetSocketAddress postgres;
  public InetSocketAddress s3;

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private Shell shell;

  private interface Shell {
    void run(String script) throws Exception;
  }

  /** The installed PostgreSQL alone. */
  public static Servers postgresOnly(Path directory) throws Exception {
    Servers servers = new Servers();
    servers.startPostgres(directory, Programs.require("initdb"), freePorts(1).get(0));
    return servers;
  }

  public static Servers start(Path directory) throws Exception {
    Servers servers = new Servers();
    try {
      if ((System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock")))
          && DockerClientFactory.instance().isDockerAvailable()) {
        servers.startContainers();
      } else {
        servers.startInstalled(directory);
      }
      eventually(
          "PostgreSQL is up",
          () -> catchThrowable(() -> servers.sql("postgres", "SELECT 1")) == null);
      try (S3Client client = servers.s3Client()) {
        eventually(
            "the bucket is made",
            () ->
                catchThrowable(() -> client.createBucket(bucket -> bucket.bucket("tacit")))
                    == null);
      }
      return servers;
    } catch (Exception | AssertionError e) {
      servers.close();
      throw e;
    }
  }

  private void startContainers() {
    GenericContainer<?> database =
        new GenericContainer<>("postgres:17")
            .withEnv(Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", PASSWORD))
            .withExposedPorts(5432);
    GenericContainer<?> store =
        new GenericContainer<>("chrislusf/seaweedfs:4.18")
            .withEnv(S3_KEYS)
            .withExposedPorts(8333)
            .withCreateContainerCmdModifier(command -> command.withEntrypoint("weed"))
            .withCommand(
                Stream.concat(WEED.stream(), Stream.of("-dir=/data", "-ip.bind=0.0.0.0"))
                    .toArray(String[]::new));
    for (GenericContainer<?> container : List.of(database, store)) {
      started.push(container);
      container.start();
    }
    postgres = new InetSocketAddress(database.getHost(), database.getFirstMappedPort());
    s3 = new InetSocketAddress(store.getHost(), store.getFirstMappedPort());
    shell =
        script -> {
          Container.ExecResult result =
              database.execInContainer(
                  "sh", "-ec", "cd /tmp; export PGUSER=" + USER + "; " + script);
          assertThat(result.getExitCode()).as(result.getStderr()).isZero();
        };
  }

  private void startInstalled(Path directory) throws Exception {
    Path initdb = Programs.require("initdb");
    Path weed = Programs.require("weed");
    Iterator<Integer> ports = freePorts(9).iterator();
    s3 = new InetSocketAddress(InetAddress.getLoopbackAddress(), ports.next());
    List<String> command = new ArrayList<>(List.of(weed.toString()));
    command.addAll(WEED);
    command.addAll(
        List.of(
            "-dir=" + Files.createDirectory(directory.resolve("s3")),
            "-ip.bind=127.0.0.1",
            "-s3.port=" + s3.getPort()));
    for (String port :
        List.of(
            "s3.port.grpc",
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc")) {
      command.add("-" + port + "=" + ports.next());
    }
    ProcessBuilder store =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("s3.log").toFile());
    store.environment().putAll(S3_KEYS);
    Process storing = store.start();
    started.push(() -> storing.destroyForcibly().waitFor());

    startPostgres(directory, initdb, ports.next());
  }

  private void startPostgres(Path directory, Path initdb, int port) throws Exception {
    postgres = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    // PostgreSQL refuses to run as root, so its folder must be open to another user.
    boolean root = System.getProperty("user.name").equals("root");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
    Path home =
        Files.setPosixFilePermissions(
            Files.createDirectory(directory.resolve("postgres")),
            PosixFilePermissions.fromString("rwxrwxrwx"));
    shell =
        script -> {
          List<String> line =
              new ArrayList<>(
                  root
                      ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                      : List.of());
          line.addAll(List.of("sh", "-ec", script));
          Path log = directory.resolve("shell.log");
          ProcessBuilder builder =
              new ProcessBuilder(line)
                  .directory(home.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(log.toFile());
          builder
              .environment()
              .putAll(
                  Map.of(
                      "PATH",
                      initdb.toRealPath().getParent() + ":/usr/bin:/bin",
                      "HOME",
                      home.toString(),
                      "PGHOST",
                      "127.0.0.1",
                      "PGPORT",
                      "" + postgres.getPort(),
                      "PGUSER",
                      USER,
                      "PGPASSWORD",
                      PASSWORD));
          assertThat(builder.start().waitFor()).as(Files.readString(log)).isZero();
        };
    shell.run(
        "echo $PGPASSWORD > password; initdb -D data -U $PGUSER --pwfile password -A scram-sha-256"
            + " -E UTF8 --no-locale --no-sync; pg_ctl -D data -l log -o \"-c"
            + " listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off\" start");
    started.push(() -> shell.run("pg_ctl -D data -m immediate stop"));
  }

  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    while (sockets.size() < count) {
      sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    for (ServerSocket socket : sockets) {
      socket.close();
    }
    return sockets.stream().map(ServerSocket::getLocalPort).toList();
  }

  public String url(String database) {
    return "jdbc:postgresql://"
        + postgres.getHostString()
        + ":"
        + postgres.getPort()
        + "/"
        + database;
  }

  public void sql(String database, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url(database), USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs PostgreSQL's own tools. */
  public void tools(String script) throws Exception {
    shell.run(script);
  }

  public S3Client s3Client() {
    return S3Client.builder()
        .endpointOverride(URI.create("http://" + s3.getHostString() + ":" + s3.getPort()))
        .forcePathStyle(true)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(USER, PASSWORD)))
        .build();
  }

  @Override
  public void close() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }
}
