package dev.tacit.protocol.encrypted;

import java.time.Duration;
import java.util.List;

/** Asks that other clients' commits to these tables wait. */
public record TurnRequest(List<String> tables) {
  /** A turn ends by itself this long after its last request. */
  public static final Duration LIFE = Duration.ofSeconds(4);
}
