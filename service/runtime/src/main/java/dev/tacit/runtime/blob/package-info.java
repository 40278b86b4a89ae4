/** Immutable blobs, in a directory or in S3 behind a disk cache. */
package dev.tacit.runtime.blob;
