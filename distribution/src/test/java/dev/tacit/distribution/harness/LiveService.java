package dev.tacit.distribution.harness;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The real service on loopback, with a client. */
public final class LiveService implements AutoCloseable {
  public final ServiceSettings settings;
  public final TacitService service;
  public final String token;
  public final TacitClient client;
  private final Path directory;
  private final ReadLimit maxRead;

  public LiveService(Path directory) throws IOException {
    this(directory, UnaryOperator.identity());
  }

  public LiveService(Path directory, UnaryOperator<ServiceSettings> adjust) throws IOException {
    this(directory, adjust, ReadLimit.DEFAULT);
  }

  /** One whose clients may read no whole column, so that no read stands in for the server. */
  public static LiveService withoutReads(Path directory) throws IOException {
    return new LiveService(directory, UnaryOperator.identity(), ReadLimit.NOTHING);
  }

  private LiveService(Path directory, UnaryOperator<ServiceSettings> adjust, ReadLimit maxRead)
      throws IOException {
    this.directory = directory;
    this.maxRead = maxRead;
    settings = adjust.apply(ServiceSettings.local(directory.resolve("service")));
    service = TacitService.start(settings);
    token =
        settings.text(Setting.ADMIN_TOKEN).isPresent()
            ? settings.text(Setting.ADMIN_TOKEN).get()
            : Files.readString(settings.tokenFile()).strip();
    client = connect(service.uri());
  }

  public Path home() {
    return directory.resolve("home");
  }

  public Path tableKey() throws IOException {
    try (Stream<Path> files = Files.list(home().resolve("keys"))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("table-"))
          .findFirst()
          .orElseThrow();
    }
  }

  public List<Path> tableFiles() throws IOException {
    try (Stream<Path> files =
        Files.list(settings.dataDirectory().resolve("blobs/default/tables"))) {
      return files.sorted().toList();
    }
  }

  /** The file of a blob that a manifest names. */
  public Path blob(String id) {
    return settings.dataDirectory().resolve("blobs/default/tables/" + id + ".chunk");
  }

  public Manifest manifest(String table) {
    Rest rest = rest(token);
    String reader = "/v1/readers/" + rest.reader(table);
    try {
      return rest.json(Manifest.class, "GET " + reader + "/tables/" + table, "");
    } finally {
      rest.send("DELETE " + reader);
    }
  }

  public TacitClient connect(URI uri) {
    return TacitClient.connect(variables(uri, token));
  }

  public TacitClient connect(String bearer) {
    return TacitClient.connect(variables(service.uri(), bearer));
  }

  public TacitAdmin admin(String bearer) {
    return TacitAdmin.connect(variables(service.uri(), bearer));
  }

  /** With no retries, so that a test sees each failure. */
  public Map<String, String> variables(URI uri, String bearer) {
    return Map.of(
        "TACIT_URL",
        uri.toString(),
        "TACIT_TOKEN",
        bearer,
        "TACIT_HOME",
        home().toString(),
        "TACIT_MAX_READ",
        "" + maxRead.megabytes(),
        "TACIT_RETRY_SECONDS",
        "0");
  }

  /** Makes a token, and its tenant if that is new. */
  public String token(String tenant, AccessRole role) {
    admin(token).createTenant(tenant);
    return admin(token).createToken(tenant, new TokenRequest(role.name(), role, null)).secret();
  }

  public Rest rest(String bearer) {
    return new Rest(service.uri(), bearer);
  }

  /** Loads CSV text in place of any table of that name. */
  public void load(String table, String csv) throws IOException {
    client.loadPublic(table, file(csv), LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
  }

  public Path file(String content) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "table", ".csv"), content);
  }

  @Override
  public void close() {
    client.close();
    service.close();
  }
}
