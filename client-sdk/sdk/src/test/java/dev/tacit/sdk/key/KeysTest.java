package dev.tacit.sdk.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import com.google.crypto.tink.Aead;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import dev.tacit.sdk.vault.RotatingKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The keyring on disk: its current keys, its protection, and exports. */
class KeysTest {
  private static final Ring RING = TableRings.choose(128, 7);
  private static final KeyProtection OLD = KeyProtection.keyStore("mock://hush-old");
  private static final KeyProtection NEW = KeyProtection.keyStore("mock://hush-new");

  @TempDir Path home;

  private Keys plain(String name) {
    return Keys.open(home.resolve(name), KeyProtection.NONE);
  }

  private KeyAdmin admin(String name) {
    return new KeyAdmin(home.resolve(name), Protection.NONE);
  }

  private TableKeyring client(String name) {
    return new TableKeyring(new KeyDirectory(home.resolve(name), Protection.NONE));
  }

  private String currentId(String name) {
    try (TableKeyring keys = client(name)) {
      return keys.current(RING).id();
    }
  }

  private static void assertRefused(Runnable action, String... words) {
    Throwable refusal = catchThrowable(action::run);
    assertThat(refusal).isInstanceOf(TacitException.class).hasMessageContainingAll(words);
    assertThat(Throwables.getStackTraceAsString(refusal)).doesNotContain("hush");
  }

  @Test
  void theCurrentKeyIsTheRecordedOneWhateverTheFileTimes() throws IOException {
    KeyInfo first = plain("a").create(128, 7);
    try (TableKeyring longLived = client("a")) {
      assertThat(longLived.forNew(128, 7).id()).isEqualTo(first.id());
      KeyInfo second = plain("a").create(128, 7);
      KeyInfo foreign = plain("b").create(128, 7);
      Path copy =
          Files.copy(foreign.file(), first.file().resolveSibling(foreign.file().getFileName()));
      for (long time : List.of(0L, 4_000_000_000_000L)) {
        Files.setLastModifiedTime(copy, FileTime.fromMillis(time));
        assertThat(longLived.forNew(128, 7).id()).isEqualTo(second.id());
      }
      assertThat(plain("a").list()).hasSize(3).filteredOn(KeyInfo::current).containsExactly(second);
    }
    try (Stream<Path> files = Files.list(home.resolve("a/keys"))) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void clientsThatStartTogetherMakeOneKey() {
    List<CompletableFuture<String>> ids =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(() -> currentId("a"), r -> new Thread(r).start()))
            .toList();
    assertThat(ids.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    assertThat(plain("a").list()).hasSize(1);
  }

  @Test
  void aRotationThatCrashesAsItBeginsEndsWithOneNewKey() throws IOException {
    for (boolean keyWasWritten : List.of(false, true)) {
      String name = "crash" + keyWasWritten;
      KeyInfo old = plain(name).create(128, 7);
      KeyDirectory directory = new KeyDirectory(home.resolve(name), Protection.NONE);
      directory.record(directory.state().retiring(List.of(old.id())).begun());
      if (keyWasWritten) {
        Path fresh = plain("elsewhere").create(128, 7).file();
        Files.copy(fresh, directory.path.resolve(fresh.getFileName()));
      }
      try (TableKeyring keys = client(name)) {
        RotatingKeys.Begun rotation = keys.beginRotation();
        assertThat(rotation.resumed()).isTrue();
        assertThat(keys.current(RING).id()).isNotEqualTo(old.id());
        assertThat(keys.isRetired(new Encryption(old.id(), RING.name(), 7))).isTrue();
        assertThat(plain(name).list()).hasSize(2);
        keys.finishRotation(rotation);
        assertThat(keys.beginRotation().resumed()).isFalse();
        keys.finishRotation(rotation);
        assertThat(plain(name).isRotating()).as("a late finish of the earlier one").isTrue();
      }
    }
  }

  @Test
  void aRotationReplacesQueryKeysAndKeepsTableKeys() {
    plain("a").create(128, 7);
    try (Keyring queries = new Keyring(new KeyDirectory(home.resolve("a"), Protection.NONE));
        TableKeyring tables = client("a")) {
      String old = queries.queryKey(RING).id();
      assertThat(plain("a").list()).extracting(KeyInfo::id).hasSize(2).contains(old);
      tables.beginRotation();
      assertThat(plain("a").list()).extracting(KeyInfo::id).hasSize(3).doesNotContain(old);
    }
  }

  @Test
  void noKeyIsMadeUnderAnotherProtectionThanTheKeyrings() {
    KeyInfo key = Keys.open(home, OLD).create(128, 7);
    assertRefused(() -> Keys.open(home, KeyProtection.NONE).create(128, 7), "set TACIT_KEY_STORE");
    assertRefused(() -> Keys.open(home, NEW).create(128, 7), "The key store did not open it");
    try (Keyring queries = new Keyring(new KeyDirectory(home, Protection.NONE))) {
      assertRefused(() -> queries.queryKey(RING), "set TACIT_KEY_STORE");
    }
    assertThat(Keys.open(home, KeyProtection.NONE).list()).containsExactly(key);
  }

  @Test
  void aChangeOfProtectionThatCrashedIsFinishedByTheSameCall() throws IOException {
    KeyInfo first = Keys.open(home, OLD).create(128, 7);
    Keys.open(home, OLD).create(192, 4);
    byte[] underOld = Files.readAllBytes(first.file());
    assertRefused(() -> Keys.open(home, KeyProtection.NONE).protect(NEW), "Nothing was changed");
    assertThat(first.file()).hasBinaryContent(underOld);
    Keys.open(home, OLD).protect(NEW);
    Files.write(first.file(), underOld);
    Path draft = Files.write(first.file().resolveSibling(".new123"), underOld);

    Keys.open(home, OLD).protect(NEW);
    assertThat(draft).doesNotExist();
    assertRefused(() -> Keys.open(home, OLD).protect(KeyProtection.NONE), "did not open it");
    assertThat(Keys.open(home, NEW).protect(KeyProtection.NONE))
        .extracting(KeyInfo::protection)
        .containsExactly(KeyInfo.Protection.NONE, KeyInfo.Protection.NONE);
  }

  @Test
  void aKeyStoreThatCannotServeProtectsNothing() throws IOException {
    KeyInfo key = plain("a").create(128, 7);
    Path notAKeyset = Files.writeString(home.resolve("k.json"), "{\"key\": \"hush\"}");
    Aead writeOnly =
        new Aead() {
          @Override
          public byte[] encrypt(byte[] plaintext, byte[] context) {
            return new byte[48];
          }

          @Override
          public byte[] decrypt(byte[] ciphertext, byte[] context) throws GeneralSecurityException {
            throw new GeneralSecurityException("forbidden");
          }
        };
    assertRefused(() -> plain("a").protect(KeyProtection.keyStore(writeOnly)), "and decrypt");
    assertRefused(() -> plain("a").protect(KeyProtection.keyStore("odd://hush")), "'odd:'");
    assertRefused(
        () -> plain("a").protect(KeyProtection.keyStore("keyset:" + notAKeyset)), "tinkey");
    assertRefused(
        () -> plain("a").protect(KeyProtection.keyStore("keyset:" + home.resolve("no"))), "Mount");
    assertThat(plain("a").list()).containsExactly(key);
    assertThat(KeyProtection.passphrase("hush").toString()).doesNotContain("hush");
  }

  @Test
  void anyDamageToAKeyFileIsNamed() throws IOException {
    for (Protection protection : List.of(Protection.NONE, new KeyStore("mock://k"))) {
      KeyDirectory directory = new KeyDirectory(home.resolve("" + protection.kind()), protection);
      KeyFile file = directory.locked(() -> directory.createCurrent(RING));
      byte[] whole = Files.readAllBytes(file.path());
      for (int at = 0; at < whole.length; at += at < 128 ? 1 : 397) {
        byte[] flipped = whole.clone();
        flipped[at] ^= 1;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
          Files.write(file.path(), damaged);
          assertRefused(() -> file.open(protection), file.path().toString(), "backup");
        }
      }
    }
  }

  @Test
  void anImportFollowsARotationAndLosesNoKey() throws IOException {
    // One instance, so that it is stretched once.
    Passphrase secret = new Passphrase("hush", "The passphrase");
    KeyInfo first = plain("a").create(128, 7);
    Path before = home.resolve("before");
    Path after = home.resolve("after");
    admin("a").export(before, secret, List.of());
    assertRefused(() -> admin("a").export(before, secret, List.of()), "exists");
    assertRefused(() -> plain("a").exportTo(after, ""), "empty passphrase");
    assertRefused(
        () -> admin("a").export(after, secret, List.of(first.id(), "nope")), "tacit keys list");
    KeyInfo second = plain("a").create(128, 7);
    assertThat(admin("a").export(after, secret, List.of(second.id())))
        .extracting(ListedKey::file)
        .containsExactly(second.file());

    assertRefused(() -> plain("b").importFrom(before, "hush!"), "passphrase is wrong");
    assertRefused(() -> admin("b").importFrom(first.file(), secret), "not an export");
    for (Path export : List.of(before, after, before)) {
      admin("b").importFrom(export, secret);
    }
    assertThat(currentId("b")).isEqualTo(second.id());
    assertThat(plain("b").list()).hasSize(2);

    KeyInfo own = plain("c").create(128, 7);
    Path imported = admin("c").importFrom(after, secret).get(0).file();
    assertThat(currentId("c")).isEqualTo(own.id());
    Files.copy(own.file(), imported, StandardCopyOption.REPLACE_EXISTING);
    assertRefused(() -> admin("c").importFrom(after, secret), "replaces no file");
    assertThat(imported).hasSameBinaryContentAs(own.file());
  }
}
