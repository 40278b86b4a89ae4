/** The limits on a statement and on the time to plan it. */
package dev.tacit.protocol.limit;
