package dev.tacit.sql.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualTest {
  @Test
  void theTableOfFunctionsIsTheRegistry() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("tacit.root"), "docs", "sql.md"));
    List<String> listed =
        page.lines()
            .dropWhile(line -> !line.equals("## Functions"))
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .flatMap(line -> Pattern.compile("`([^`]+)`").matcher(line).results())
            .map(name -> name.group(1).replace("\\", "").replace(' ', '_'))
            .toList();
    assertThat(listed).containsExactlyInAnyOrderElementsOf(FunctionRegistry.names());
  }
}
