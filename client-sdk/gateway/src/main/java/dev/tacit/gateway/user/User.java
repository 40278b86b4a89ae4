package dev.tacit.gateway.user;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.sdk.query.TableRights;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may use the gateway.
 *
 * @param writer whether they may load, change and drop any table
 * @param tokenSha256 in hexadecimal; a token has 256 random bits, so a fast hash is enough
 * @param tables null if they may read every table
 */
public record User(
    String name,
    boolean writer,
    String tokenSha256,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Tables tables) {
  /** The only tables that a user may read, and those whose rows they may also change. */
  public record Tables(List<String> read, List<String> write) {
    public Tables {
      read = List.copyOf(read);
      write = List.copyOf(write);
    }
  }

  public TableRights rights() {
    if (tables != null) {
      return new TableRights(
          Stream.concat(tables.read.stream(), tables.write.stream()).toList(), tables.write);
    }
    return writer ? TableRights.ALL : new TableRights(null, List.of());
  }

  public boolean changesAny() {
    return writer || (tables != null && !tables.write.isEmpty());
  }

  @Override
  public String toString() {
    return "User[" + name + "]";
  }
}
