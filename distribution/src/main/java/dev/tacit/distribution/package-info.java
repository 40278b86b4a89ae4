/** The {@code tacit} command: its entry point, the commands that start servers, and the demo. */
package dev.tacit.distribution;
