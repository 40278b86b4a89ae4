package dev.tacit.files;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What parts a number's whole from its fraction. The other mark may then group thousands. */
enum DecimalMark {
  POINT("\\.", ","),
  COMMA(",", "\\.");

  /** Besides digits and ASCII signs: marks, spaces, apostrophes and the typographic minus. */
  private static final String MARKS = ".,' \u00A0\u2009\u202F\u2019\u2212";

  private final Pattern form;

  DecimalMark(String decimal, String group) {
    form =
        Pattern.compile(
            "\\h*(?<sign>[-+\u2212]?)(?<whole>\\d+"
                + "|[1-9]\\d{0,2}(?<group>["
                + group
                + "'\u2019\\h])\\d{3}(?:\\k<group>\\d{3}){0,12}"
                // India groups in twos above the thousands.
                + (group.equals(",") ? "|[1-9]\\d?(?:,\\d\\d){1,18},\\d{3}" : "")
                + ")(?:"
                + decimal
                + "(?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d+)?\\h*");
  }

  static DecimalMark parse(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "point", "." -> POINT;
      case "comma", "," -> COMMA;
      default -> throw FileOptions.bad("decimal", name, "Use point or comma");
    };
  }

  /** The number with a point and no groups, if it has marks and each is where this one puts it. */
  @Nullable String plain(String text) {
    if (!marked(text)) {
      return null;
    }
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    StringBuilder plain = new StringBuilder(parts.group("sign").replace('\u2212', '-'));
    parts.group("whole").chars().filter(Character::isDigit).forEach(plain::appendCodePoint);
    if (parts.group("fraction") != null) {
      plain.append('.').append(parts.group("fraction"));
    }
    return plain.append(Objects.requireNonNullElse(parts.group("exponent"), "")).toString();
  }

  DecimalMark other() {
    return this == POINT ? COMMA : POINT;
  }

  /** Spares words and dates the pattern, which would take most of a load's time. */
  private static boolean marked(String text) {
    boolean marked = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E') {
        if (MARKS.indexOf(c) < 0) {
          return false;
        }
        marked = true;
      }
    }
    return marked;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
