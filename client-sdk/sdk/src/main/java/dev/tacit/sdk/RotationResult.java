package dev.tacit.sdk;

import java.util.List;

/**
 * A finished rotation of keys.
 *
 * @param resumed whether an earlier call began it
 * @param rotated the tables and views that this call encrypted again
 * @param skipped those whose key the keyring lacks
 */
public record RotationResult(boolean resumed, List<String> rotated, List<String> skipped) {}
