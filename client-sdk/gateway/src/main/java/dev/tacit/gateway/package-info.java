/** Starts and stops the gateway, which holds a team's keys and answers plain SQL. */
package dev.tacit.gateway;
