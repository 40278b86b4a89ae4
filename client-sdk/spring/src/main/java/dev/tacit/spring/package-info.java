/** The Spring Boot starter: a client and a pool of connections, from properties. */
package dev.tacit.spring;
