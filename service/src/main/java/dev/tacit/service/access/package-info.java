/** Who a caller is and what they may do: tokens, roles, rate limits and the audit log. */
package dev.tacit.service.access;
