/** The service and the store without encryption, random queries, and the runner of scripts. */
package dev.tacit.testkit;
