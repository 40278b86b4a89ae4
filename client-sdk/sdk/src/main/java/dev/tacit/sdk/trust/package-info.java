/**
 * Makes tampering show: the latest version that a client has seen of each table, and the keys that
 * a corrupt reply has stopped.
 */
package dev.tacit.sdk.trust;
