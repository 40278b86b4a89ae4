package dev.tacit.sdk;

import java.util.List;

/** Follows a load or another change to an encrypted table. It may be called from any thread. */
public interface ChangeListener {
  ChangeListener NONE = new ChangeListener() {};

  /** Called once as a rotation of keys starts. Each of its tables is then a change of its own. */
  default void rotationPlanned(List<String> tables, long uploadBytes) {}

  /** Called before anything is encrypted or uploaded. */
  default void planned(ChangeEstimate estimate) {}

  /** The same for each cube that is prepared. */
  default void cubePlanned(PreparedCube cube) {}

  /** The bytes uploaded so far, of those that the estimate gave. */
  default void uploaded(long bytes) {}

  /** Something that the user should know, such as where a new key is. */
  default void note(String sentence) {}
}
