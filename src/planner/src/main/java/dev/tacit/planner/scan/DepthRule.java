package dev.tacit.planner.scan;

/**
 * The rules of NSHEDB (section 4.3.2) that keep a scan shallow. Tests switch them off; answers
 * never depend on them.
 */
public enum DepthRule {
  /**
   * A filter is a mask of its own. Without this, it multiplies each digit of the join and group
   * keys.
   */
  MASK_ISOLATION,
  /**
   * Each condition is evaluated on fresh planes, and the masks meet in a tree. Without this, they
   * form a chain.
   */
  INDEPENDENT_EVALUATION,
  /**
   * Masks enter on either side of a result's last product, and the branches of an OR one by one.
   * Without this, the finished mask meets the keys first.
   */
  LATE_INJECTION
}
