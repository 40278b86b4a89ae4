package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.tacit.protocol.error.LoadFlags;
import java.io.IOException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The console's words. */
class WordingTest {
  @Test
  void eachFlagHasALabelThatIsOnThePage() throws IOException {
    String flags =
        LoadFlags.MENTION.pattern().replaceAll("\\s", "").replaceFirst(".*?--\\((.*?)\\).*", "$1");
    assertThat(Wording.LABELS.keySet()).containsExactlyInAnyOrder(flags.split("\\|"));
    String page =
        Resources.toString(Resources.getResource(Wording.class, "console/index.html"), UTF_8);
    assertThat(Wording.LABELS.values())
        .allSatisfy(
            label -> assertThat(page).containsPattern(">" + Pattern.quote(label) + "\\s*<"));
  }
}
