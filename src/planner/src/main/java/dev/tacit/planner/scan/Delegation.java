package dev.tacit.planner.scan;

import com.google.common.collect.Sets;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.split.Reads;
import dev.tacit.sql.split.Storage;
import dev.tacit.sql.view.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How much of each source's work the client has taken over. It only grows, so a search that moves
 * one source for each obstacle ends.
 */
final class Delegation {
  private final Block query;
  private final Map<String, TableShape> shapes;
  private final List<View> views;
  private final Map<Integer, Long> skipping;
  private final Set<Integer> read = new HashSet<>();

  /** Why each source's matching rows are fetched. */
  private final Map<Integer, Obstacle.Unfit> listed = new HashMap<>();

  Delegation(
      Block query, Map<String, TableShape> shapes, List<View> views, Map<Integer, Long> skipping) {
    this.query = query;
    this.shapes = shapes;
    this.views = new ArrayList<>(views);
    this.skipping = new HashMap<>(skipping);
  }

  Storage storage() {
    return new Storage(
        shapes,
        List.copyOf(views),
        Set.copyOf(listed.keySet()),
        Set.copyOf(read),
        Map.copyOf(skipping));
  }

  /** Gives up what a step on that source was offered: a view, or skipping its OFFSET. */
  boolean withdraw(Block.Stored source) {
    return skipping.remove(source.id()) != null
        || (offered(source) && views.removeIf(view -> view.table().equals(source.table())));
  }

  /** Whether it is a view that stands in for tables of the query. */
  boolean offered(Block.Stored source) {
    return named().noneMatch(source::equals)
        && views.stream().anyMatch(view -> view.table().equals(source.table()));
  }

  /** Returns false if it was listed before. */
  boolean list(Obstacle.Unfit reason) {
    return listed.putIfAbsent(reason.source(), reason) == null;
  }

  Optional<Obstacle.Unfit> whyListed(int source) {
    return Optional.ofNullable(listed.get(source));
  }

  /** Returns false if it was read before. */
  boolean read(Block.Stored source) {
    return read.addAll(origins(source));
  }

  void readWhere(Predicate<TableInfo> table) {
    named().filter(source -> table.test(source.table())).forEach(source -> read.add(source.id()));
  }

  /** Returns false if all were read before. */
  boolean readAll() {
    return read.addAll(named().map(Block.Stored::id).toList());
  }

  long readBytes() {
    return bytes(read);
  }

  /** What would be read if that source were too. */
  long readBytesWith(Block.Stored source) {
    return bytes(Sets.union(read, origins(source)));
  }

  private long bytes(Set<Integer> sources) {
    return new Reads(query, sources)
        .columns().entrySet().stream()
            .mapToLong(
                table ->
                    StepPlan.Read.of(
                            Objects.requireNonNull(shapes.get(table.getKey().name())),
                            table.getValue().stream().map(Column::name))
                        .bytes())
            .sum();
  }

  /** A rule may have given a table of the query another number. */
  private Set<Integer> origins(Block.Stored source) {
    return named().anyMatch(source::equals)
        ? Set.of(source.id())
        : named()
            .filter(other -> other.table().equals(source.table()))
            .map(Block.Stored::id)
            .collect(Collectors.toSet());
  }

  private Stream<Block.Stored> named() {
    return query
        .leaves()
        .filter(Block.Stored.class::isInstance)
        .map(Block.Stored.class::cast)
        .filter(stored -> stored.table().encryption() != null);
  }
}
