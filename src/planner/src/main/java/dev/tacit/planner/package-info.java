/**
 * Turns a step into circuits. On public tables the service plans, and on encrypted ones the client.
 */
package dev.tacit.planner;
