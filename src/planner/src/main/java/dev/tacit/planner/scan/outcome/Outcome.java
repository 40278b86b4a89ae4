package dev.tacit.planner.scan.outcome;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan, or the obstacle to it. */
public final class Outcome<T> {
  private final @Nullable T plan;
  private final @Nullable Obstacle obstacle;

  private Outcome(@Nullable T plan, @Nullable Obstacle obstacle) {
    this.plan = plan;
    this.obstacle = obstacle;
  }

  public static <T> Outcome<T> of(T plan) {
    return new Outcome<>(plan, null);
  }

  public static <T> Outcome<T> blocked(Obstacle obstacle) {
    return new Outcome<>(null, obstacle);
  }

  public Optional<Obstacle> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  /** There must be no obstacle. */
  public T plan() {
    return requireNonNull(plan);
  }

  public <R> Outcome<R> then(Function<T, Outcome<R>> next) {
    return obstacle == null ? next.apply(plan()) : blocked(obstacle);
  }

  public <R> Outcome<R> map(Function<T, R> change) {
    return then(found -> of(change.apply(found)));
  }
}
