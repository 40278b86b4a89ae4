package dev.tacit.sdk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.tacit.planner.prepared.CubeDraft;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.CubePreparation;
import dev.tacit.sdk.change.CubeUpkeep;
import dev.tacit.sdk.change.SessionTransaction;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The prepared cubes of a client's encrypted tables. */
public final class Cubes {
  private final ClientParts parts;
  private final ClientSession session;

  Cubes(ClientParts parts, ClientSession session) {
    this.parts = parts;
    this.session = session;
  }

  /**
   * As {@link TacitClient#prepare} for several queries, whose tables it reads once. It stores all
   * the cubes that it does not refuse, or none. A query with a mistake fails them all before any
   * work, and one that is past a limit fails alone.
   */
  public List<PreparedQuery> prepare(ChangeListener listener, List<String> queries) {
    return prepare(listener, queries, List.of());
  }

  Explanation prepareOne(String sql, List<?> arguments) {
    PreparedQuery prepared = prepare(ChangeListener.NONE, List.of(sql), arguments).get(0);
    if (prepared.failure() != null) {
      throw prepared.refusals().isEmpty()
          ? prepared.failure()
          : prepared.failure().after(String.join(" ", prepared.refusals()) + " ");
    }
    return requireNonNull(prepared.explanation());
  }

  private List<PreparedQuery> prepare(
      ChangeListener listener, List<String> queries, List<?> arguments) {
    List<CubePreparation.Prepared> built =
        session.await(
            "The cubes are stored whole or not at all.",
            activity -> build(listener, queries, arguments, activity));
    return Streams.zip(
            queries.stream(),
            built.stream(),
            (sql, one) -> {
              try {
                return new PreparedQuery(
                    one.cubes(),
                    one.refusals(),
                    one.seconds(),
                    ApiTypes.explanation(
                        session.zoned(
                            () -> session.runner().prepare(sql, arguments, session.options()))),
                    null);
              } catch (TacitException e) {
                return new PreparedQuery(one.cubes(), one.refusals(), one.seconds(), null, e);
              }
            })
        .toList();
  }

  private List<CubePreparation.Prepared> build(
      ChangeListener listener, List<String> queries, List<?> arguments, Activity activity) {
    if (session.writer.transaction.status() != SessionTransaction.Status.NONE) {
      return Collections.nCopies(
          queries.size(),
          CubePreparation.Prepared.nothing("No cube is built within a transaction."));
    }
    QueryRunner runner = parts.runner;
    runner.forgetCatalog();
    List<Parsed> parsed =
        IntStream.range(0, queries.size())
            .mapToObj(
                i ->
                    CubePreparation.numbered(
                        i,
                        queries.size(),
                        () -> runner.expanded(runner.parse(queries.get(i), arguments), activity)))
            .toList();
    try {
      return new CubePreparation(
              parts.vault,
              session.options(),
              Optimizer.ALL_RULES,
              CubeDraft.Choices.ALL_KINDS,
              ApiTypes.reportingTo(listener),
              activity)
          .run(parsed);
    } catch (TacitException e) {
      if (e.code() != ErrorCode.FORBIDDEN) {
        throw e;
      }
      return Collections.nCopies(
          queries.size(),
          CubePreparation.Prepared.nothing("This token may not store a cube. Use a writer's."));
    }
  }

  /** Those that this keyring opens. */
  public List<PreparedCube> list() {
    return session
        .here(
            activity ->
                Autocommit.run(parts.vault, ChangeProgress.IGNORED, activity, CubeUpkeep::list))
        .stream()
        .map(ApiTypes::cube)
        .toList();
  }

  /** Queries then take their other paths. */
  public void drop(String id) {
    session.here(
        activity ->
            session.writer.run(
                work -> {
                  CubeUpkeep.drop(work, id);
                  return true;
                },
                ChangeProgress.IGNORED,
                activity));
  }
}
