package dev.tacit.protocol.error;

/**
 * What one interface calls the settings that a refusal may {@link SettingOffer offer}.
 *
 * @param setRowCap how to set the row cap, with {@code %s} for its value
 * @param stream how to ask for pages
 */
public record SettingNames(String rowCap, String setRowCap, String stream) {
  /** Those of {@link TacitException#getMessage}. */
  public static final SettingNames SDK =
      new SettingNames("the client's setMaxRows", "setMaxRows(%s)", "the client's stream(...)");
}
