/**
 * Circuits in the making: their builder, their noise and cost, and an interpreter on plain numbers.
 */
package dev.tacit.circuit;
