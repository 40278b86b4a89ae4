/** What a step offers on either kind of table, and the failures that wait for the last request. */
package dev.tacit.sdk.step;
