/** One call from start to end: its progress, its cancellation and the pacing of its requests. */
package dev.tacit.sdk.call;
