/** What all routes share: bounded request bodies, and failures as RFC 9457 problems. */
package dev.tacit.service.web;
