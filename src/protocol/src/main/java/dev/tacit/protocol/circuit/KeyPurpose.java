package dev.tacit.protocol.circuit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an evaluation key does.
 *
 * @param code -1 for the public key, 0 for relinearization, else the distance of a rotation
 */
public record KeyPurpose(int code) {
  public static final KeyPurpose PUBLIC = new KeyPurpose(-1);
  public static final KeyPurpose RELINEARIZATION = new KeyPurpose(0);

  private static final Pattern ROTATION = Pattern.compile("rotation-([1-9][0-9]{0,4})");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static KeyPurpose parse(String name) {
    Matcher rotation = ROTATION.matcher(name);
    if (rotation.matches()) {
      return new KeyPurpose(Integer.parseInt(rotation.group(1)));
    }
    return Stream.of(PUBLIC, RELINEARIZATION)
        .filter(purpose -> purpose.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.BAD_KEY,
                    "Not a key's name. Use public, relinearization or rotation-N, as the plan lists"
                        + " them."));
  }

  @JsonValue
  @Override
  public String toString() {
    return switch (code) {
      case -1 -> "public";
      case 0 -> "relinearization";
      default -> "rotation-" + code;
    };
  }
}
