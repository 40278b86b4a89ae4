/** The error codes, which every interface maps from. */
package dev.tacit.protocol.error;
