package dev.tacit.protocol.error;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A refusal or failure. The message gives the cause and a remedy, and never holds a secret. */
public final class TacitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final SettingOffer[] offers;
  private final @Nullable SqlState state;

  public TacitException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public TacitException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, cause, List.of(), null);
  }

  private TacitException(
      ErrorCode code,
      String message,
      @Nullable Throwable cause,
      List<SettingOffer> offers,
      @Nullable SqlState state) {
    super(message, cause);
    this.state = state;
    this.code = code;
    this.offers = offers.toArray(SettingOffer[]::new);
  }

  /** The same refusal, whose message ends in these further remedies. */
  public TacitException offering(List<SettingOffer> remedies) {
    return new TacitException(code, withoutOffers(), getCause(), remedies, state);
  }

  /** The same failure under a finer SQLSTATE. */
  public TacitException as(SqlState finer) {
    return new TacitException(code, withoutOffers(), getCause(), offers(), finer);
  }

  /** The same failure, with some words before its message. */
  public TacitException after(String words) {
    return new TacitException(code, words + withoutOffers(), null, offers(), state);
  }

  /** The SQLSTATE that PostgreSQL gives it. */
  public String sqlState() {
    return state == null ? code.sqlState() : state.code;
  }

  public List<SettingOffer> offers() {
    return List.of(offers);
  }

  /** The part of the message that is the same in every interface. */
  public String withoutOffers() {
    return String.valueOf(super.getMessage());
  }

  /** The message in the words of an interface. */
  public String message(SettingNames names) {
    String text = names.flags().reword(withoutOffers());
    String words =
        offers().stream()
            .flatMap(offer -> Stream.ofNullable(offer.words(names)))
            .distinct()
            .collect(Collectors.joining(", or "));
    // A statement to run stays last, where it is easy to copy.
    int statement = text.indexOf(" Run: ");
    return words.isEmpty()
        ? text
        : statement < 0
            ? text + " Or " + words + "."
            : text.substring(0, statement)
                + " Either "
                + words
                + ", or store what the server needs."
                + text.substring(statement);
  }

  @Override
  public String getMessage() {
    return message(SettingNames.SDK);
  }

  public ErrorCode code() {
    return code;
  }
}
