/** Imports decision trees from PMML, and keeps them in the home directory. */
package dev.tacit.sdk.model;
