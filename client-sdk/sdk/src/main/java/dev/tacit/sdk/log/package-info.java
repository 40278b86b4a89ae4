/** The sealed log of a table's small changes, and what it makes of the stored rows. */
package dev.tacit.sdk.log;
