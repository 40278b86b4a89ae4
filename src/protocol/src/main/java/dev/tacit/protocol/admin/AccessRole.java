package dev.tacit.protocol.admin;

/** What a caller may do in its tenant. Each role includes those before it. */
public enum AccessRole {
  /** Lists and queries tables. */
  ANALYST,
  /** Loads, changes and drops tables. */
  WRITER,
  /** Manages tokens, grants, policies and links, and reads the audit log. */
  ADMIN
}
