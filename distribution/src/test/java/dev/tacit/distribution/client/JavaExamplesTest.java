package dev.tacit.distribution.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.LiveService;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the manual's Java examples and runs them, in order, on the README's table. What follows
 * {@code // prints} in an example must be a line of its output.
 */
class JavaExamplesTest {
  private static final List<String> PAGES = List.of("README.md", "docs/sdk.md", "docs/jdbc.md");
  private static final Pattern EXAMPLE = Pattern.compile("(?ms)^```java\\n(.*?)^```");
  private static final Pattern PRINTS = Pattern.compile("// prints (.+)");
  private static final String SALES =
      "city,amount,sold\nOslo,12.50,2024-03-01\nLima,7.25,2024-03-02\nOslo,3.00,2024-04-09\n";
  private static final String PROGRAM =
      """
      import com.zaxxer.hikari.*;
      import dev.tacit.protocol.admin.*;
      import dev.tacit.protocol.error.*;
      import dev.tacit.protocol.table.*;
      import dev.tacit.sdk.*;
      import java.math.*;
      import java.net.*;
      import java.nio.file.*;
      import java.sql.*;
      import java.time.*;
      import java.util.*;
      import org.springframework.jdbc.core.simple.*;

      public class Examples {
        static String token = System.getenv("TACIT_TOKEN");
        static Path keyDirectory = Path.of(System.getenv("TACIT_HOME"));

        public static void main(String[] arguments) throws Exception {
          %s
        }
      }
      """;

  @Test
  void theExamplesRunAndPrintWhatTheySay(@TempDir Path directory) throws Exception {
    List<String> examples = new ArrayList<>();
    for (String page : PAGES) {
      List<String> found =
          groups(EXAMPLE, Files.readString(Path.of(System.getProperty("tacit.root"), page)));
      assertThat(found).as(page).isNotEmpty();
      examples.addAll(found);
    }
    Files.writeString(directory.resolve("sales.csv"), SALES);
    Files.writeString(directory.resolve("pay.csv"), "team,salary\nops,100\ndev,120\n");
    try (LiveService live = new LiveService(directory)) {
      live.load("sales", SALES);
      String body =
          examples.stream()
              .map(example -> "{\n" + example + "}\nSystem.out.println(\"<end>\");\n")
              .collect(Collectors.joining())
              .replace("http://127.0.0.1:8080", live.service.uri().toString());
      Path source =
          Files.writeString(directory.resolve("Examples.java"), PROGRAM.replace("%s", body));
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      int status =
          ToolProvider.getSystemJavaCompiler()
              .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", source.toString());
      assertThat(status).as(errors.toString(UTF_8)).isZero();

      String output = Application.java(live, directory, "Examples");
      List<String> outputs = List.of(output.split("<end>\n", -1));
      assertThat(outputs).as(output).hasSize(examples.size() + 1);
      for (int i = 0; i < examples.size(); i++) {
        assertThat(outputs.get(i).lines())
            .as(examples.get(i))
            .containsAll(groups(PRINTS, examples.get(i)));
      }
    }
  }

  private static List<String> groups(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
