/** The service's REST routes, and the transport that repeats and cancels requests. */
package dev.tacit.sdk.http;
