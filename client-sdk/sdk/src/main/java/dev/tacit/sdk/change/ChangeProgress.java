package dev.tacit.sdk.change;

import java.util.List;

/** Where a change reports how far it has come, from any thread. */
public interface ChangeProgress {
  ChangeProgress IGNORED = new ChangeProgress() {};

  default void rotationPlanned(List<String> tables, long uploadBytes) {}

  /** Comes before anything is encrypted or uploaded. */
  default void planned(UploadEstimate estimate) {}

  /** The same for each cube that is prepared. */
  default void cubePlanned(ListedCube cube) {}

  default void uploaded(long bytes) {}

  default void note(String sentence) {}
}
