package dev.tacit.protocol.plan;

/** How a cube meets the secrets. */
public enum Strategy {
  /** A linear or bilinear form over the product of the domains. */
  DENSE,
  /** A Boolean circuit over the cells that exist. */
  SPARSE
}
