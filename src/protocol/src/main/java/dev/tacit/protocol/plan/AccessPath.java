package dev.tacit.protocol.plan;

import java.util.Locale;

/** How a step gets at its tables. */
public enum AccessPath {
  /** The service computes on public tables. */
  PUBLIC,
  /** The service contracts a cube that the owner has prepared. */
  CUBE,
  /** The service retrieves sealed pages, and does not learn which. */
  LOOKUP,
  /** The service computes on planes. */
  SCAN,
  /** The client downloads whole sealed columns. */
  READ;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
