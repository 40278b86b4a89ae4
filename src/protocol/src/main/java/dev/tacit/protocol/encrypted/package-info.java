/** The public shape of an encrypted table, and the requests on it. */
package dev.tacit.protocol.encrypted;
