package dev.tacit.sdk.query;

import dev.tacit.sdk.step.ExplainedStep;
import java.util.List;

/**
 * What the steps of a query would send, cost and disclose.
 *
 * @param keyBytes the evaluation keys that they need, each counted once
 * @param serviceLearns what a stream shows, besides the templates
 */
public record ExplainedQuery(
    List<ExplainedStep> steps, long keyBytes, boolean encrypted, List<String> serviceLearns) {}
