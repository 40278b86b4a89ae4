/** The gateway's users. Every action of either protocol is checked and audited here. */
package dev.tacit.gateway.user;
