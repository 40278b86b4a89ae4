/** What Hibernate needs to know of Tacit. It finds this by itself. */
package dev.tacit.jdbc.hibernate;
