package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Short runs of the drills, on one service process whose whole log is then read. */
class DrillsTest {
  @TempDir static Path scratch;
  private static DrillService service;

  @BeforeAll
  static void start() throws IOException {
    service =
        new DrillService(
            scratch,
            scratch.resolve("data"),
            DrillService.SHORT_LIVED,
            Map.of("TACIT_LOG_FORMAT", "json"));
  }

  @AfterAll
  static void theLogIsJsonWithNoToken() {
    service.close();
    assertThat(service.log)
        .isNotEmpty()
        .noneMatch(
            line -> line.contains(DrillService.TOKEN) || line.matches(".*tacit_[0-9a-f]{64}.*"))
        .allSatisfy(
            line ->
                assertThat(
                        Json.read(line.getBytes(UTF_8), JsonNode.class, ErrorCode.BAD_REPLY)
                            .get("level")
                            .asString())
                    .as(line)
                    .isIn("INFO", "WARN"));
  }

  private static void require(boolean present, String missing) {
    assertThat(present || !"required".equals(System.getProperty("tacit.servers")))
        .as(missing)
        .isTrue();
    assumeTrue(present, missing);
  }

  @Test
  void tenantsAtWorkTogetherGetExactAnswers() throws IOException {
    double errors = service.serverErrors();
    SoakDrill drill = new SoakDrill(service, scratch, 2);
    drill.start(3, rounds -> rounds < 2).join();
    assertThat(drill.faults).isEmpty();
    assertThat(drill.answers).hasValue(36);
    assertThat(service.serverErrors()).isEqualTo(errors);
  }

  /** A limit on the size of files fails writes as a full disk does, and needs no privilege. */
  @Test
  void aFullDiskGivesCleanErrorsAndPasses() throws Exception {
    require(Files.isExecutable(Path.of("/usr/bin/prlimit")), "Needs util-linux's prlimit");
    assertThat(
            FullDiskDrill.run(
                service, scratch, () -> limitFiles("1"), () -> limitFiles("unlimited")))
        .isEmpty();
  }

  private static void limitFiles(String bytes) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder(
                    "/usr/bin/prlimit", "--pid", "" + service.pid(), "--fsize=" + bytes + ":")
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void requestsMadeFromTheDescriptionGiveNoServerError() throws Exception {
    require(ApiDrill.schemathesis().isPresent(), "Needs Schemathesis; .ci/install installs it");
    assertThat(ApiDrill.run(ApiDrill.schemathesis().get(), service, scratch, 8, "fuzzing"))
        .as(Files.readString(scratch.resolve("schemathesis.log")))
        .isZero();
  }
}
