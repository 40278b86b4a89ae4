package dev.tacit.protocol.error;

import org.jspecify.annotations.Nullable;

/**
 * What one interface calls the settings that a refusal may {@link SettingOffer offer}, and the
 * options of a load, which messages are written to name by their flags.
 *
 * @param setReadLimit how to set the limit on reads, with {@code %s} for its value
 * @param stream how to ask for pages, if it can
 */
public record SettingNames(
    String rowCap, String setReadLimit, @Nullable String stream, LoadFlags flags) {
  /** Those of {@link TacitException#getMessage}. */
  public static final SettingNames SDK =
      new SettingNames(
          "the client's setMaxRows",
          "the client's withMaxRead(%s)",
          "the client's stream(...)",
          LoadFlags.AS_WRITTEN);
}
