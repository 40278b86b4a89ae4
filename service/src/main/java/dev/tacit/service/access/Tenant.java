package dev.tacit.service.access;

/** Whose resources a request may touch. Every stored name begins with it. */
public record Tenant(String id) {
  /** The tenant of the admin token. */
  public static final Tenant DEFAULT = new Tenant("default");

  /** The request attribute that holds the caller's tenant. */
  public static final String ATTRIBUTE = "tacit.tenant";
}
