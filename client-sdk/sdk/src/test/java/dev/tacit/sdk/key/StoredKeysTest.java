package dev.tacit.sdk.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Opens one keyring as version 1 stored it under each protection, and its export. Never write these
 * files again: a new version gets new ones.
 */
class StoredKeysTest {
  private static final Path STORED = Path.of("src/test/resources/keyrings/v1");
  private static final String PASSPHRASE = "insecure caf\u00e9";
  private static final String RETIRED = "32033aa7aabef13b675ab96f7ef6f733";
  private static final String CURRENT = "ab0a4fee871f23868364f9d74ffb6ea4";
  private static final String QUERY = "133b14f68285ae635c30ed1b63d870ae";

  @TempDir Path home;

  private Keys copyOf(Protection.Kind kind) throws IOException {
    Path keys = Files.createDirectory(home.resolve("keys"));
    try (Stream<Path> files = Files.list(STORED.resolve(kind.name()))) {
      for (Path file : files.toList()) {
        Files.copy(file, keys.resolve(file.getFileName()));
      }
    }
    return Keys.open(
        home,
        switch (kind) {
          case NONE -> KeyProtection.NONE;
          // The accent is spelled apart from its letter, unlike when the files were written.
          case PASSPHRASE -> KeyProtection.passphrase("insecure cafe\u0301");
          case KEY_STORE ->
              KeyProtection.keyStore("keyset:" + STORED.resolve("insecure-keyset.json"));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aKeyringOpensAndHoldsTheKeysOfItsExport(Protection.Kind kind) throws IOException {
    Keys keys = copyOf(kind);
    assertThat(keys.list())
        .allMatch(key -> key.protection().name().equals(kind.name()))
        .extracting(KeyInfo::id, KeyInfo::kind, KeyInfo::current)
        .containsExactlyInAnyOrder(
            tuple(RETIRED, KeyInfo.Kind.TABLE, false),
            tuple(CURRENT, KeyInfo.Kind.TABLE, true),
            tuple(QUERY, KeyInfo.Kind.QUERY, true));
    assertThat(keys.isRotating()).isTrue();
    // An import compares the secret of each key that is there already.
    assertThat(keys.importFrom(STORED.resolve("export"), PASSPHRASE)).isEmpty();
    assertThat(keys.protect(KeyProtection.NONE)).hasSize(3);
  }

  @Test
  void anExportRestoresTheKeysAndWhichIsCurrent() {
    assertThat(Keys.open(home, KeyProtection.NONE).importFrom(STORED.resolve("export"), PASSPHRASE))
        .extracting(KeyInfo::id, KeyInfo::current)
        .containsExactlyInAnyOrder(tuple(RETIRED, false), tuple(CURRENT, true));
  }

  @Test
  void aLaterVersionIsRefused() throws IOException {
    Keys keys = copyOf(Protection.Kind.NONE);
    Path export = Files.copy(STORED.resolve("export"), home.resolve("export"));
    for (Path file : new Path[] {export, keys.list().get(0).file()}) {
      byte[] content = Files.readAllBytes(file);
      content[4] = 2;
      Files.write(file, content);
    }
    assertThatThrownBy(() -> keys.importFrom(export, PASSPHRASE)).hasMessageContaining("upgrade");
    assertThatThrownBy(() -> keys.protect(KeyProtection.NONE)).hasMessageContaining("upgrade");
    assertThat(keys.list().get(0).protection()).isEqualTo(KeyInfo.Protection.UNREADABLE);
    Files.writeString(home.resolve("keys/keyring.json"), "{\"version\": 2, \"current\": []}");
    assertThatThrownBy(keys::list).hasMessageContaining("upgrade");
  }
}
