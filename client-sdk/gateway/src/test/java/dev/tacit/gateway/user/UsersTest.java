package dev.tacit.gateway.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.sdk.query.TableRights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file of users. */
class UsersTest {
  @TempDir Path directory;

  @Test
  void versionOneOpens() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("users.json"),
            """
            {"version":1,"users":[{"name":"a","writer":true,
            "tokenSha256":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}]}
            """);
    assertThat(new Users(file).authenticate("abc").writer()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{}", "{\"version\":3,\"users\":[]}", "{\"version\":1,\"users\":[null]}"})
  void aFileThatCannotBeReadAdmitsNobodyAndIsKept(String content) throws IOException {
    Path file = Files.writeString(directory.resolve("users.json"), content);
    assertThatThrownBy(() -> new Users(file).authenticate("")).hasMessageContaining("--users");
    assertThatThrownBy(() -> new Users(file).add("a", false)).hasMessageContaining("--users");
    assertThat(file).hasContent(content);
  }

  @Test
  void onlyAFileWithRightsOnTablesIsClosedToARelease() throws IOException {
    Path file = directory.resolve("users.json");
    Users users = new Users(file);
    String token = users.add("clerk", false, new User.Tables(List.of("a"), List.of("b")));
    assertThat(file).content().contains("\"version\":2");
    assertThat(users.authenticate(token).rights())
        .isEqualTo(new TableRights(List.of("a", "b"), List.of("b")));
    users.setRights("clerk", true, null);
    assertThat(file).content().contains("\"version\":1").doesNotContain("tables");
    assertThat(users.authenticate(token).rights()).isEqualTo(TableRights.ALL);
  }

  @Test
  void changesAtOneTimeAreAllKept() throws IOException {
    Path file = directory.resolve("new/users.json");
    Users users = new Users(file);
    users.add("leaver", true);
    IntStream.range(0, 20).parallel().forEach(i -> users.add("user" + i, false));
    users.revoke("leaver");
    assertThat(users.list()).hasSize(20).noneMatch(User::writer);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> users.add("user1", true)).hasMessageContaining("exists");
    assertThatThrownBy(() -> users.revoke("leaver")).hasMessageContaining("no such user");
  }
}
