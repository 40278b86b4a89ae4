/** The keyring on disk: makes, protects, exports and opens secret keys. */
package dev.tacit.sdk.key;
