/**
 * The Java API, which starts at {@link dev.tacit.sdk.TacitClient}. The packages below it are
 * internal, and none of them imports it.
 */
package dev.tacit.sdk;
