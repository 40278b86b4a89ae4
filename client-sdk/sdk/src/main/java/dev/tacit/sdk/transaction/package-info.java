/** Buffers changes to encrypted tables against one snapshot, and commits them all at once. */
package dev.tacit.sdk.transaction;
