package dev.tacit.spring;

import com.google.common.base.CaseFormat;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.tacit.jdbc.Driver;
import dev.tacit.sdk.TacitClient;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/**
 * Reads {@code tacit.url}, and under {@code tacit.} each property of the JDBC driver. It leaves the
 * DataSource to an application that has its own, or sets {@code spring.datasource.url}.
 */
@AutoConfiguration(
    beforeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
@EnableConfigurationProperties
public class TacitAutoConfiguration {
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  TacitClient tacitClient(Environment environment) throws SQLException {
    return Driver.client(url(environment), properties(environment));
  }

  @Bean
  @ConditionalOnMissingBean(DataSource.class)
  @Conditional(NoOtherDatabase.class)
  @ConfigurationProperties("spring.datasource.hikari")
  HikariDataSource dataSource(Environment environment) {
    HikariDataSource pool = new HikariDataSource();
    // Hikari would log properties of its own, the passphrase among them.
    pool.setDataSource(
        new SimpleDriverDataSource(new Driver(), url(environment), properties(environment)));
    // It takes any unsupported statement for a broken connection, and the rollback would hide the
    // cause.
    pool.setExceptionOverride(
        new SQLExceptionOverride() {
          @java.lang.Override
          public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            return failure instanceof SQLFeatureNotSupportedException
                ? SQLExceptionOverride.Override.DO_NOT_EVICT
                : SQLExceptionOverride.Override.CONTINUE_EVICT;
          }
        });
    return pool;
  }

  static final class NoOtherDatabase implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      return !context.getEnvironment().containsProperty("spring.datasource.url");
    }
  }

  private static String url(Environment environment) {
    return "jdbc:tacit:" + environment.getProperty("tacit.url", "");
  }

  private static Properties properties(Environment environment) {
    Binder binder = Binder.get(environment);
    Properties properties = new Properties();
    for (DriverPropertyInfo property : new Driver().getPropertyInfo("", null)) {
      binder
          .bind(
              "tacit." + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, property.name),
              Bindable.of(String.class))
          .ifBound(value -> properties.put(property.name, value));
    }
    return properties;
  }
}
