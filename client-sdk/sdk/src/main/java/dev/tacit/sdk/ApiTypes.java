package dev.tacit.sdk;

import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.EncryptedLoad;
import dev.tacit.sdk.change.ListedCube;
import dev.tacit.sdk.change.Rotation;
import dev.tacit.sdk.change.UploadEstimate;
import dev.tacit.sdk.key.ListedKey;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.ExplainedQuery;
import dev.tacit.sdk.query.StatementTypes;
import dev.tacit.sdk.step.ExplainedStep;
import java.math.BigDecimal;
import java.util.List;

/** Converts between the API's types and those of the packages below, which may change. */
final class ApiTypes {
  private ApiTypes() {}

  /** Its rows keep the session's time zone, so this must run within that. */
  static QueryResult result(Answer answer, Activity activity) {
    List<QueryResult.Column> columns = columns(answer.columns());
    return new QueryResult(
        columns,
        answer.rows().stream().map(values -> new Row(columns, values)).toList(),
        answer.limited(),
        stats(activity));
  }

  static QueryResult.Stats stats(Activity activity) {
    return new QueryResult.Stats(
        activity.seconds(),
        activity.rounds(),
        activity.bytesSent(),
        activity.bytesReceived(),
        activity.paths().stream().map(AccessPath::toString).toList(),
        activity.wholeColumnBytes(),
        activity.verified(),
        activity.renewed(),
        Privacy.of(activity.privacy));
  }

  static Description description(String sql, StatementTypes types) {
    return new Description(
        StatementKind.of(sql), types.parameters(), columns(types.columns()), types.hidesNothing());
  }

  private static List<QueryResult.Column> columns(List<Column> columns) {
    return columns.stream()
        .map(
            c ->
                new QueryResult.Column(
                    c.name(), c.type().kind(), c.type().declared(), c.type().size()))
        .toList();
  }

  static Explanation explanation(ExplainedQuery query) {
    return new Explanation(
        query.steps().stream().map(ApiTypes::step).toList(),
        query.keyBytes(),
        query.encrypted(),
        query.serviceLearns(),
        query.notes());
  }

  static PreparedCube cube(ListedCube cube) {
    return new PreparedCube(cube.id(), cube.template(), cube.layout(), cube.bytes(), cube.behind());
  }

  private static Explanation.Step step(ExplainedStep step) {
    return new Explanation.Step(
        step.template(),
        step.path().toString(),
        step.exchanges().stream().map(ApiTypes::round).toList(),
        step.planBytes(),
        step.clientLearns());
  }

  private static Explanation.Round round(ExplainedStep.Exchange exchange) {
    return new Explanation.Round(
        exchange.strategy(),
        exchange.ring(),
        exchange.depth(),
        exchange.moduli(),
        exchange.cpuSeconds(),
        exchange.requestBytes(),
        exchange.replyBytes());
  }

  static LoadResult loadResult(EncryptedLoad.Outcome load) {
    return new LoadResult(load.rows(), load.columns(), load.applied(), load.notes());
  }

  static RotationResult rotationResult(Rotation.Outcome rotation) {
    return new RotationResult(rotation.resumed(), rotation.rotated(), rotation.skipped());
  }

  static List<KeyInfo> keys(List<ListedKey> keys) {
    return keys.stream().map(ApiTypes::key).toList();
  }

  static KeyInfo key(ListedKey key) {
    return new KeyInfo(
        key.id(),
        key.ring(),
        key.forTables() ? KeyInfo.Kind.TABLE : KeyInfo.Kind.QUERY,
        key.current(),
        key.protection() == null
            ? KeyInfo.Protection.UNREADABLE
            : KeyInfo.Protection.valueOf(key.protection().name()),
        key.file());
  }

  static ChangeProgress reportingTo(ChangeListener listener) {
    return new ChangeProgress() {
      @Override
      public void rotationPlanned(List<String> tables, long uploadBytes) {
        listener.rotationPlanned(tables, uploadBytes);
      }

      @Override
      public void planned(UploadEstimate estimate) {
        listener.planned(
            new ChangeEstimate(
                estimate.rows(),
                estimate.encryption(),
                estimate.uploadBytes(),
                estimate.columns().stream().map(ApiTypes::size).toList()));
      }

      @Override
      public void cubePlanned(ListedCube cube) {
        listener.cubePlanned(cube(cube));
      }

      @Override
      public void uploaded(long bytes) {
        listener.uploaded(bytes);
      }

      @Override
      public void note(String sentence) {
        listener.note(sentence);
      }
    };
  }

  private static ChangeEstimate.ColumnSize size(UploadEstimate.WrittenColumn written) {
    ColumnShape shape = written.shape();
    return new ChangeEstimate.ColumnSize(
        shape.column(),
        shape.bits(),
        shape.roles(),
        written.bytes(),
        written.filterBytes(),
        written.sumBytes(),
        filtering(shape),
        shape.enumerable(),
        shape.roles().contains(Role.SUM) && shape.column().type().numeric());
  }

  private static ChangeEstimate.Filtering filtering(ColumnShape shape) {
    CalendarShape calendar = shape.calendar();
    return !shape.filters()
        ? ChangeEstimate.Filtering.NONE
        : calendar == null || calendar.whole()
            ? ChangeEstimate.Filtering.VALUES
            : ChangeEstimate.Filtering.DATES;
  }

  /** The answer of SHOW. */
  static QueryResult shown(String setting, String value, Activity activity) {
    List<QueryResult.Column> columns = List.of(new QueryResult.Column(setting, DataType.Kind.TEXT));
    return new QueryResult(
        columns, List.of(new Row(columns, List.of(value))), false, stats(activity));
  }

  /** The answer of a change. */
  static QueryResult counts(List<Long> counts, Activity activity) {
    List<QueryResult.Column> columns =
        List.of(new QueryResult.Column("rows", DataType.Kind.INTEGER));
    return new QueryResult(
        columns,
        counts.stream().map(rows -> new Row(columns, List.of(BigDecimal.valueOf(rows)))).toList(),
        false,
        stats(activity));
  }
}
