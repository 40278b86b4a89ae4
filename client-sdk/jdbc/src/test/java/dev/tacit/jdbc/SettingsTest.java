package dev.tacit.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final String HERE = "http://127.0.0.1:1";
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "TACIT_URL", HERE, "TACIT_TOKEN", "hush-1", "TACIT_PASSPHRASE", "hush-2", "PATH", "/bin");

  private static Properties properties(Map<String, ?> given) {
    Properties properties = new Properties();
    properties.putAll(given);
    return properties;
  }

  private static Settings settings(String url, Map<String, ?> given) throws SQLException {
    return Settings.of("jdbc:tacit:" + url, properties(given), ENVIRONMENT);
  }

  @Test
  void theEnvironmentsTokenGoesOnlyToItsService() throws SQLException {
    assertThat(settings("", Map.of("password", "")).variables())
        .isEqualTo(
            Map.of("TACIT_URL", HERE, "TACIT_TOKEN", "hush-1", "TACIT_PASSPHRASE", "hush-2"));
    assertThat(settings(HERE, Map.of())).isEqualTo(settings("", Map.of()));
    assertThat(settings("http://127.0.0.1:2", Map.of()).variables())
        .containsEntry("TACIT_URL", "http://127.0.0.1:2")
        .doesNotContainKey("TACIT_TOKEN");
  }

  @Test
  void theUrlGoesBeforePropertiesAndTheyBeforeTheEnvironment() throws SQLException {
    Settings settings =
        settings(
            "?home=/a+b%20c&tokenFile=t",
            Map.of("home", "/other", "maxRows", 7, "keyStore", "keyset:k", "user", "x"));
    assertThat(settings.variables())
        .isEqualTo(
            Map.of(
                "TACIT_URL",
                HERE,
                "TACIT_HOME",
                "/a+b c",
                "TACIT_TOKEN_FILE",
                "t",
                "TACIT_KEY_STORE",
                "keyset:k"));
    assertThat(settings.maxRows()).isEqualTo(7);
    assertThat(settings("", Map.of("password", "p")).variables()).containsEntry("TACIT_TOKEN", "p");
    assertThat(settings("", Map.of("password", "p", "token", "t")).variables())
        .containsEntry("TACIT_TOKEN", "t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?token=hush",
        "?password=hush",
        "?passphrase=hush",
        "?hush",
        "?maxRows=hush",
        "?maxRows=-1",
        "?home=%hush",
        "http://me:hush@127.0.0.1:1",
        "http://127.0.0.1:1/;token=hush",
        "//127.0.0.1:1/hush"
      })
  void aBadUrlIsRefusedAndNotRepeated(String url) {
    assertThatThrownBy(() -> settings(url, Map.of()))
        .isInstanceOf(SQLException.class)
        .hasNoCause()
        .hasMessageNotContaining("hush");
  }

  @Test
  void secretsAreNotShown() throws SQLException {
    Map<String, String> given = Map.of("token", "hush", "passphrase", "hush", "home", "/h");
    assertThat(settings("", given).toString()).doesNotContain("hush");
    assertThat(new Driver().getPropertyInfo("jdbc:tacit:", properties(given)))
        .extracting(property -> property.value)
        .containsOnly(null, "/h");
  }

  @Test
  void aClientIsSharedUntilItsLastConnectionCloses(@TempDir Path home) {
    Map<String, String> variables =
        Map.of("TACIT_URL", HERE, "TACIT_TOKEN", "a", "TACIT_HOME", home.toString());
    SharedClient first = SharedClient.acquire(variables);
    SharedClient second = SharedClient.acquire(new HashMap<>(variables));
    SharedClient other =
        SharedClient.acquire(
            Map.of("TACIT_URL", HERE, "TACIT_TOKEN", "b", "TACIT_HOME", home.toString()));
    assertThat(second.client).isSameAs(first.client).isNotSameAs(other.client);
    other.release();
    first.release();
    assertThat(second.client.describe("VACUUM t").columns()).isEmpty();
    second.release();
    assertThatThrownBy(() -> second.client.describe("VACUUM t")).hasMessageContaining("closed");
    SharedClient later = SharedClient.acquire(variables);
    assertThat(later.client).isNotSameAs(first.client);
    later.release();
  }
}
