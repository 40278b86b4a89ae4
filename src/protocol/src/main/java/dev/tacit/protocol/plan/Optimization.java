package dev.tacit.protocol.plan;

import java.util.List;

/**
 * How the optimizer came to one round of a step.
 *
 * @param plan as Calcite prints it
 * @param rules those that made it
 * @param depth the products on its longest path
 */
public record Optimization(String plan, List<String> rules, int depth) {}
