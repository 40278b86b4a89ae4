package dev.tacit.protocol.plan;

import java.util.Map;

/**
 * Asks for the plan of a template.
 *
 * @param tables the version of each table that the template reads
 */
public record PlanRequest(int version, String template, Map<String, Long> tables) {}
