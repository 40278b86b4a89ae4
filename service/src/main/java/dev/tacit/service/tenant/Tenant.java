package dev.tacit.service.tenant;

/** Whose resources a request may touch. Every stored name begins with it. */
public record Tenant(String id) {
  /** The tenant of the admin token. */
  public static final Tenant DEFAULT = new Tenant("default");

  /** A name is also a folder, and the first part of a granted table's name in SQL. */
  public static boolean validName(String name) {
    return name.matches("[a-z][a-z0-9_]{0,62}");
  }
}
