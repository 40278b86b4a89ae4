/** Opens encrypted tables: their sealed manifests, codings, dictionaries and planes. */
package dev.tacit.sdk.vault;
