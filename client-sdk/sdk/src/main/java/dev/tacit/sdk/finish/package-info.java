/** Interprets what the client computes from decrypted rows: joins, groups, sorts and limits. */
package dev.tacit.sdk.finish;
