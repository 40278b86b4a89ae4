/** Message bodies, and their JSON and binary forms. */
package dev.tacit.protocol.wire;
