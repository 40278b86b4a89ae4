/** Pins versions of encrypted tables for a statement, and finds their chunks. */
package dev.tacit.service.encrypted;
