package dev.tacit.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.TacitService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceSettingsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "QUEUE_JOBS,many",
    "QUEUE_JOBS,0",
    "FILE_MB,-1",
    "KEY_CACHE_MB,10",
    "LOG_FORMAT,xml",
    "TLS_KEY,key.pem",
    "OIDC_ISSUER,https://issuer.example",
    "S3_SECRET_KEY,hunter2",
    "ADMIN_TOKEN,hunter2",
    "DATABASE_URL,postgres://tacit:hunter2@127.0.0.1/tacit",
    "DATABASE_URL,jdbc:postgresql://127.0.0.1/tacit?password=hunter2",
    "STORAGE,ftp://hunter2"
  })
  void aWrongSettingIsNamedAndNotRepeated(Setting setting, String value) {
    assertThatThrownBy(
            () -> TacitService.start(ServiceSettings.local(directory).with(setting, value)))
        .isInstanceOf(TacitException.class)
        .hasMessageContaining(setting.variable())
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theLimitOnAScansWorkGrowsWithTheCluster() {
    ServiceSettings alone =
        ServiceSettings.local(directory)
            .with(Setting.SPARK_EXECUTORS, 16)
            .with(Setting.SPARK_CORES, 4);
    assertThat(Capacities.of(alone).scanSeconds()).isEqualTo(1800);
    assertThat(
            Capacities.of(alone.with(Setting.SPARK_MASTER, "spark://127.0.0.1:7077")).scanSeconds())
        .isEqualTo(32 * 1800);
  }

  @Test
  void everySettingIsInTheManual() throws IOException {
    assertThat(Files.readString(Path.of(System.getProperty("tacit.root"), "docs/operations.md")))
        .contains(Arrays.stream(Setting.values()).map(Setting::variable).toList());
  }
}
