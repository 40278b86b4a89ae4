package dev.tacit.service;

import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.blob.DirectoryBlobStore;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.InProcessExecutor;
import dev.tacit.service.table.Database;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import java.io.IOException;
import java.sql.SQLException;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Chooses the embedded implementation of each seam. */
@SpringBootApplication(proxyBeanMethods = false)
@OpenAPIDefinition(
    info =
        @Info(
            title = "Tacit",
            version = "1",
            description =
                "SQL on a service that sees neither the constants nor the answer. Errors are RFC"
                    + " 9457 problems with a code."),
    security = @SecurityRequirement(name = "token"))
@SecurityScheme(name = "token", type = SecuritySchemeType.HTTP, scheme = "bearer")
class Wiring {
  @Bean
  BlobStore blobStore(ServiceSettings settings) throws IOException {
    return new DirectoryBlobStore(settings.dataDirectory().resolve("blobs"));
  }

  @Bean
  Database database(ServiceSettings settings) throws SQLException {
    return new Database(
        settings.dataDirectory().resolve("blobs"),
        settings.dataDirectory().resolve("spill"),
        settings.threads());
  }

  @Bean
  Executor circuitExecutor(ServiceSettings settings) {
    return new InProcessExecutor(settings.cacheBytes());
  }
}
