package dev.tacit.bench;

import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Has Schemathesis call every route with requests that it makes from the OpenAPI description, valid
 * and not.
 */
public final class ApiDrill {
  private ApiDrill() {}

  public static void main(String[] args) throws Exception {
    Targets targets = new Targets();
    Path schemathesis =
        schemathesis()
            .orElseThrow(
                () ->
                    new IOException(
                        "Install Schemathesis: .ci/install does, and so does `pip install"
                            + " schemathesis`"));
    try (Scratch scratch = new Scratch();
        DrillService service =
            new DrillService(
                scratch.directory(),
                scratch.directory().resolve("data"),
                List.of("-Xmx2g"),
                Map.of())) {
      int status =
          run(
              schemathesis,
              service,
              scratch.directory(),
              args.length > 0 ? Integer.parseInt(args[0]) : 200,
              "coverage,fuzzing");
      System.out.print(Files.readString(scratch.directory().resolve("schemathesis.log")));
      System.out.printf(
          Locale.ROOT,
          "%,.0f requests, %,.0f of them accepted%n",
          service.metric("http_server_requests_seconds_count"),
          service.metric("http_server_requests_seconds_count.*status=\"2"));
      targets.atMost("Schemathesis's exit status", status, 0, "");
      targets.atMost("5xx answers", service.serverErrors(), 0, "");
    }
    System.exit(targets.exitStatus());
  }

  static Optional<Path> schemathesis() {
    return Stream.concat(
            Stream.of(System.getProperty("tacit.root") + "/.tools/bin"),
            Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":")))
        .map(folder -> Path.of(folder, "schemathesis"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Gives it a real table, reader and upload, so that its bodies get past the first lookup. */
  static int run(Path schemathesis, DrillService service, Path scratch, int examples, String phases)
      throws IOException, InterruptedException {
    Path file = scratch.resolve("rows.csv");
    Ledger rows = Ledger.write(file, 100, new Random(1));
    try (TacitClient client =
        TacitClient.connect(service.variables(DrillService.TOKEN, "owner", 0))) {
      client.loadPublic("fuzzed", file);
      client.loadEncrypted("hidden", file, LoadOptions.DEFAULT.depth(3));
      TacitAdmin.connect(service.variables(DrillService.TOKEN, "owner", 0)).createTenant("other");
      long version =
          client.tables().stream()
              .filter(table -> table.name().equals("hidden"))
              .findFirst()
              .orElseThrow()
              .version();
      Files.writeString(
          scratch.resolve("schemathesis.toml"),
          """
          [[operations]]
          include-operation-id = ["uploadBlob", "stageVersion", "loadUpload"]
          parameters = { "path.upload" = "%s" }

          [[operations]]
          include-operation-id = ["readManifest", "readLog", "readDictionary", "readPages", "readChunk", "submitScan", "submitFetch"]
          parameters = { reader = "%s", "path.table" = "hidden" }

          [[operations]]
          include-operation-id = ["setPolicy", "grantTable"]
          parameters = { "path.name" = "fuzzed", "path.table" = "fuzzed", "path.tenant" = "other" }
          """
              .formatted(
                  open(service, "uploads", ""),
                  open(service, "readers", "{\"tables\":{\"hidden\":" + version + "}}")));
      int status =
          new ProcessBuilder(
                  schemathesis.toString(),
                  "run",
                  service.uri + "/v1/openapi",
                  "--url",
                  service.uri.toString(),
                  "--header",
                  "Authorization: Bearer " + DrillService.TOKEN,
                  "--checks",
                  "not_a_server_error",
                  "--phases",
                  phases,
                  "--max-examples",
                  "" + examples,
                  "--seed",
                  "1",
                  "--generation-database",
                  "none",
                  "--suppress-health-check",
                  "all",
                  "--request-timeout",
                  "60",
                  "--no-color")
              .directory(scratch.toFile())
              .redirectErrorStream(true)
              .redirectOutput(scratch.resolve("schemathesis.log").toFile())
              .start()
              .waitFor();
      client.loadPublic("afterwards", file);
      return Ledger.read(client, "afterwards").equals(rows) ? status : 1;
    }
  }

  private static String open(DrillService service, String route, String json)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(service.uri.resolve("/v1/" + route))
            .header("Authorization", "Bearer " + DrillService.TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build();
    return Json.read(
            HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofByteArray())
                .body(),
            Opened.class,
            ErrorCode.BAD_REPLY)
        .id();
  }
}
