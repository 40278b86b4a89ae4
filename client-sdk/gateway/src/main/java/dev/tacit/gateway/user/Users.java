package dev.tacit.gateway.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file of users. Each request looks whether it has changed, so a change to it takes effect at
 * once.
 */
public final class Users {
  /** A release that knows no rights on tables must refuse a file that has them. */
  private static final int VERSION = 2;

  private static final int VERSION_WITHOUT_TABLES = 1;
  private static final int TOKEN_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path file;
  private volatile @Nullable Known known;

  /** The users of the file as it was with these attributes. */
  private record Known(List<Object> attributes, List<User> users) {}

  private record Stored(int version, @Nullable List<User> users) {}

  public Users(Path file) {
    this.file = file.toAbsolutePath();
  }

  public List<User> list() {
    Stored stored;
    try {
      stored = Json.read(Files.readAllBytes(file), Stored.class, ErrorCode.CONFIGURATION);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException | TacitException e) {
      throw unusable(e);
    }
    if ((stored.version != VERSION && stored.version != VERSION_WITHOUT_TABLES)
        || stored.users == null
        || stored.users.stream()
            .anyMatch(user -> user == null || user.name() == null || user.tokenSha256() == null)) {
      throw unusable(null);
    }
    return stored.users;
  }

  /** Returns the new user's token, which is kept nowhere. */
  public String add(String name, boolean writer) {
    return add(name, writer, null);
  }

  public String add(String name, boolean writer, User.@Nullable Tables tables) {
    if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_.@-]{0,62}")) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "That is no user name. Use up to 63 letters, digits and _ . @ -");
    }
    byte[] random = new byte[TOKEN_BYTES];
    RANDOM.nextBytes(random);
    String token = "tgw_" + HexFormat.of().formatHex(random);
    change(
        users -> {
          if (users.stream().anyMatch(user -> user.name().equals(name))) {
            throw new TacitException(
                ErrorCode.BAD_REQUEST,
                "User " + name + " exists. To give them a new token, revoke them first.");
          }
          users.add(user(name, writer, hash(token), tables));
        });
    return token;
  }

  /** The user keeps their token, and their open connections end. */
  public void setRights(String name, boolean writer, User.@Nullable Tables tables) {
    change(
        users -> {
          int index = indexOf(name, users);
          users.set(index, user(name, writer, users.get(index).tokenSha256(), tables));
        });
  }

  public void revoke(String name) {
    change(users -> users.remove(indexOf(name, users)));
  }

  private static User user(String name, boolean writer, String hash, User.@Nullable Tables tables) {
    if (writer && tables != null) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A writer has every table. Give --writer, or else --read and --write.");
    }
    if (tables != null
        && Stream.concat(tables.read().stream(), tables.write().stream())
            .anyMatch(String::isEmpty)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "A table's name is empty. Write the names as A,B.");
    }
    return new User(name, writer, hash, tables);
  }

  private int indexOf(String name, List<User> users) {
    int index = users.stream().map(User::name).toList().indexOf(name);
    if (index < 0) {
      throw new TacitException(
          ErrorCode.NOT_FOUND,
          "There is no such user in " + file + ". See `tacit gateway user list`.");
    }
    return index;
  }

  public User authenticate(String token) {
    byte[] given = hash(token).getBytes(UTF_8);
    return list().stream()
        .filter(user -> MessageDigest.isEqual(user.tokenSha256().getBytes(UTF_8), given))
        .findFirst()
        .orElseThrow(Users::unknown);
  }

  /** Fails if the user has been revoked or changed since they were authenticated. */
  public void require(User user) {
    List<User> users = current();
    if (!users.contains(user)) {
      throw users.stream().noneMatch(now -> now.tokenSha256().equals(user.tokenSha256()))
          ? unknown()
          : new TacitException(
              ErrorCode.UNAUTHENTICATED, "The user's rights have changed. Connect again.");
    }
  }

  /**
   * A file that has just changed could do so again within one tick of its clock, and is not kept.
   */
  private List<User> current() {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      List<Object> attributes = Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size());
      Known last = known;
      if (last == null || !last.attributes.equals(attributes)) {
        boolean settled =
            now.lastModifiedTime().toInstant().isBefore(Instant.now().minusSeconds(3));
        last = new Known(attributes, list());
        known = settled ? last : null;
      }
      return last.users;
    } catch (IOException e) {
      return list();
    }
  }

  public static TacitException unknown() {
    return new TacitException(
        ErrorCode.UNAUTHENTICATED,
        "The token is missing, wrong or revoked. The gateway's operator makes one with `tacit"
            + " gateway user add NAME`.");
  }

  private static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  /** The lock keeps an addition from undoing a revocation that is made at the same time. */
  private void change(Consumer<List<User>> edit) {
    Path draft = Path.of(file + ".new");
    synchronized (Users.class) {
      try {
        PrivateFiles.createDirectories(requireNonNull(file.getParent()));
        try (FileChannel channel =
                FileChannel.open(
                    Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            FileLock unused = channel.lock()) {
          List<User> users = new ArrayList<>(list());
          edit.accept(users);
          Files.deleteIfExists(draft);
          int version =
              users.stream().anyMatch(user -> user.tables() != null)
                  ? VERSION
                  : VERSION_WITHOUT_TABLES;
          PrivateFiles.createIfAbsent(draft, Json.write(new Stored(version, users)));
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
          try (FileChannel entries = FileChannel.open(file.getParent())) {
            entries.force(true);
          }
        }
      } catch (IOException e) {
        throw unusable(e);
      }
    }
  }

  private TacitException unusable(@Nullable Exception cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot use the gateway's file of users. It is out of reach, damaged or of a later version;"
            + " restore it, or name another with --users.",
        cause);
  }
}
