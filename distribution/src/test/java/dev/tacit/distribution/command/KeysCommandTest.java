package dev.tacit.distribution.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tacit keys}, with real encryption and the real service. */
class KeysCommandTest {
  private static final String JOIN =
      "SELECT a.name, SUM(b.n) FROM a JOIN b ON a.name = b.name GROUP BY 1 ORDER BY 1";

  @TempDir Path directory;

  private record Outcome(int status, String out, String err) {}

  private static Outcome tacit(Map<String, String> variables, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new Terminal(
                new StringReader(""), new PrintWriter(out), new PrintWriter(err), variables, false),
            args);
    assertThat(out + " " + err).doesNotContain("hush");
    return new Outcome(status, out.toString(), err.toString());
  }

  private static Outcome succeed(Map<String, String> variables, String... args) {
    Outcome outcome = tacit(variables, args);
    assertThat(outcome.status).as(outcome.err).isZero();
    return outcome;
  }

  private Map<String, String> user(String name) {
    return new HashMap<>(Map.of("HOME", directory.resolve(name).toString()));
  }

  private static Map<String, String> at(LiveService live, Map<String, String> user) {
    Map<String, String> variables = new HashMap<>(user);
    variables.put("TACIT_URL", live.service.uri().toString());
    variables.put("TACIT_TOKEN", live.token);
    // Only a scan shows that the planes have come through a rotation.
    variables.put("TACIT_MAX_READ", "0");
    return variables;
  }

  @Test
  void aRotationOutlivesItsClientAndItsServiceAndReachesAnotherMachineByExport()
      throws IOException {
    Map<String, String> owner = user("owner");
    Map<String, String> colleague = user("colleague");
    String first = succeed(owner, "keys", "create").out.replaceAll("(?s).* (\\w{32}) .*", "$1");
    assertThat(succeed(owner, "keys", "list").out)
        .containsPattern(first + " +n14-128 +table +yes +none +\\?");
    String before = directory.resolve("before.keys").toString();
    assertThat(tacit(owner, "keys", "export", before).err).contains("TACIT_EXPORT_PASSPHRASE");
    owner.put("TACIT_EXPORT_PASSPHRASE", "hush 1");
    colleague.put("TACIT_EXPORT_PASSPHRASE", "hush 1");
    succeed(owner, "keys", "export", before);
    assertThat(succeed(colleague, "keys", "import", before).out).contains("1 new key", first);

    String[] load;
    try (LiveService live = new LiveService(directory);
        TacitClient reader = TacitClient.connect(at(live, owner));
        TacitClient crashing = TacitClient.connect(at(live, owner))) {
      String file = live.file("name,n\nann,1\nbo,2\nann,3\n").toString();
      load = new String[] {"load", "--encrypted", "a", file, "--append", "--batch-id", "one"};
      succeed(at(live, owner), "load", "--encrypted", "a", file, "--depth=2", "--batch-id=one");
      succeed(at(live, owner), "load", "--encrypted", "b", file, "--depth=2");
      assertThat(Answers.rows(reader.query(JOIN))).hasToString("[[ann, 8], [bo, 2]]");
      ChangeListener dying =
          new ChangeListener() {
            @Override
            public void note(String sentence) {
              if (sentence.startsWith("Encrypting b")) {
                throw new TacitException(ErrorCode.UNAVAILABLE, "The power is cut.");
              }
            }
          };
      assertThatThrownBy(() -> crashing.rotateKeys(dying)).hasMessageContaining("unfinished");
      assertThat(Answers.rows(reader.query(JOIN))).hasToString("[[ann, 8], [bo, 2]]");
      Outcome halfway = succeed(at(live, owner), "keys", "list");
      assertThat(halfway.out)
          .containsPattern(first + " .* no +none +b\n")
          .containsPattern("yes +none +a\n");
      assertThat(halfway.err).contains("A rotation is unfinished");
    }

    owner.put("TACIT_NEW_PASSPHRASE", "hush 2");
    succeed(owner, "keys", "protect");
    try (LiveService live = new LiveService(directory)) {
      assertThat(tacit(at(live, owner), "keys", "rotate").err).contains("set TACIT_PASSPHRASE");
      owner.put("TACIT_PASSPHRASE", "hush 2");
      Outcome rotated = succeed(at(live, owner), "keys", "rotate");
      assertThat(rotated.out).isEqualTo("Rotated 1 table\n");
      assertThat(rotated.err)
          .containsSubsequence("finishes it", "1 table, with", "MB to upload", "b again (1 of 1)");
      Outcome listed = succeed(at(live, owner), "keys", "list");
      assertThat(listed.out.lines()).hasSize(3);
      assertThat(listed.out)
          .containsPattern(first + " .* no +passphrase +-\n")
          .containsPattern("yes +passphrase +a, b\n");
      assertThat(listed.err).isEmpty();

      assertThat(tacit(at(live, colleague), "sql", JOIN).err)
          .contains("WRONG_KEY", "tacit keys import");
      String after = directory.resolve("after.keys").toString();
      succeed(owner, "keys", "export", after);
      succeed(colleague, "keys", "import", after);
      // Its batch id has come through the rotation, so this adds nothing.
      succeed(at(live, colleague), load);
      assertThat(succeed(at(live, colleague), "sql", "--format=csv", JOIN).out)
          .endsWith("ann,8\nbo,2\n");
    }
  }

  @Test
  void wrongUsageIsRefused() {
    for (List<String> args :
        List.of(
            List.of("keys"),
            List.of("keys", "export"),
            List.of("keys", "protect", "--none", "--key-store", "keyset:k"))) {
      assertThat(tacit(user("owner"), args.toArray(String[]::new)).status).isEqualTo(2);
    }
    Map<String, String> both = user("owner");
    both.putAll(Map.of("TACIT_PASSPHRASE", "hush", "TACIT_KEY_STORE", "vault://hush@host/key"));
    assertThat(tacit(both, "keys", "create").err).contains("both set");
  }
}
