package dev.tacit.protocol.error;

/**
 * What one interface calls the settings that a refusal may {@link SettingOffer offer}.
 *
 * @param setReadLimit how to set the limit on reads, with {@code %s} for its value
 * @param stream how to ask for pages
 */
public record SettingNames(String rowCap, String setReadLimit, String stream) {
  /** Those of {@link TacitException#getMessage}. */
  public static final SettingNames SDK =
      new SettingNames(
          "the client's setMaxRows", "the client's withMaxRead(%s)", "the client's stream(...)");
}
