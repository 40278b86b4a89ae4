package dev.tacit.protocol.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the optimizer came to a step's circuits.
 *
 * @param depthWithoutRules that of the deepest, had the rules that save depth been off; null if
 *     there would be no plan
 */
public record Explained(List<Optimization> rounds, @Nullable Integer depthWithoutRules) {}
