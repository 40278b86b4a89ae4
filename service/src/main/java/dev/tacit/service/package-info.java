/** Starts the untrusted service, and wires its parts together. */
package dev.tacit.service;
