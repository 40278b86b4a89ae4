/** The client's commands and the SQL shell. */
package dev.tacit.cli;
