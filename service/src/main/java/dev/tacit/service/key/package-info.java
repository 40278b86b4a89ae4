/** Stores and caches evaluation keys. */
package dev.tacit.service.key;
