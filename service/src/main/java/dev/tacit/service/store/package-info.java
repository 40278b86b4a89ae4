/** The service's state: its database and blobs, and the leases that hold what is temporary. */
package dev.tacit.service.store;
