/** Writes encrypted tables: loads, INSERT, UPDATE, DELETE, views and the rotation of keys. */
package dev.tacit.sdk.change;
