/** A tenant, its share of what is bounded, and the refusal when that is used up. */
package dev.tacit.service.tenant;
