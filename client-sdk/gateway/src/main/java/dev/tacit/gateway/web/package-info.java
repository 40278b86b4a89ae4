/** The gateway's REST routes and its console. */
package dev.tacit.gateway.web;
