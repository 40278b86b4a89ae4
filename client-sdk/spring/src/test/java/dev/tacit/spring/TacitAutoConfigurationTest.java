package dev.tacit.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tacit.sdk.TacitClient;
import java.nio.file.Path;
import java.time.ZoneId;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** Which beans the properties give. Nothing connects. */
class TacitAutoConfigurationTest {
  @TempDir Path home;

  private ApplicationContextRunner application(String... more) {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(TacitAutoConfiguration.class))
        .withPropertyValues(
            "tacit.url=http://127.0.0.1:1", "tacit.token=hush", "tacit.home=" + home)
        .withPropertyValues(more);
  }

  @Test
  void theClientAndThePoolShareTheSettings() {
    application(
            "tacit.time-zone=Asia/Tokyo",
            "tacit.maxRead=3",
            "spring.datasource.hikari.maximum-pool-size=4")
        .run(
            context -> {
              TacitClient client = context.getBean(TacitClient.class);
              assertThat(client.timeZone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
              assertThat(client.maxRead()).isEqualTo(3);
              HikariDataSource pool = context.getBean(HikariDataSource.class);
              assertThat(pool.getMaximumPoolSize()).isEqualTo(4);
              assertThat(pool.getDataSourceProperties()).isEmpty();
              SimpleDriverDataSource driver = (SimpleDriverDataSource) pool.getDataSource();
              assertThat(driver.getUrl()).isEqualTo("jdbc:tacit:http://127.0.0.1:1");
              assertThat(driver.getConnectionProperties())
                  .containsEntry("token", "hush")
                  .containsEntry("maxRead", "3");
            });
  }

  @Test
  void anotherDatabaseKeepsItsPlace() {
    application("spring.datasource.url=jdbc:other:")
        .run(
            context ->
                assertThat(context)
                    .doesNotHaveBean(DataSource.class)
                    .hasSingleBean(TacitClient.class));
  }

  @Test
  void aBadSettingIsNamed() {
    application("tacit.max-rows=many")
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean(TacitClient.class))
                    .rootCause()
                    .hasMessageContaining("maxRows"));
  }
}
