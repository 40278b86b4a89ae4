/** Tenants, tokens, grants and the audit log, as they travel. */
package dev.tacit.protocol.admin;
