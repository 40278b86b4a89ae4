package dev.tacit.files;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over a file: profiles its columns and settles what they share: the order of day
 * and month, and the decimal mark.
 */
final class FileProfile implements Source.Sink {
  /** A column that is not loaded, whose values may still settle how the others are read. */
  private record Bystander(DateProfile dates, NumberReadings numbers) {}

  private final NullMarkers nulls;
  private final @Nullable DatePattern pattern;
  private final int[] fields;
  private final ColumnProfile[] columns;

  private final @Nullable DecimalMark usualMark;
  private final List<Bystander> bystanders = new ArrayList<>();

  private long nullRows;

  FileProfile(Source source, FileOptions options, Consumer<String> notes) {
    nulls = new NullMarkers(options.nulls);
    pattern = options.datePattern;
    usualMark = source.usualMark();
    Header header = new Header(source, notes);
    Map<Integer, RequiredType> asked = header.types(options);
    List<Field> selected = header.select(options);
    fields = selected.stream().mapToInt(Field::index).toArray();
    columns = new ColumnProfile[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Field field = selected.get(i);
      DataType existing = options.existing.isEmpty() ? null : options.existing.get(i).type();
      Kind stored = source.kind(field.index());
      RequiredType target =
          RequiredType.of(field, existing, asked.get(field.index()), source.type(field.index()));

      columns[i] =
          new ColumnProfile(
              field,
              target,
              RequiredType.temporal(stored) ? null : pattern,
              mark(source, field, options));
    }
    for (Field field : header.all()) {
      if (source.fillsEveryField()
          && Arrays.stream(fields).noneMatch(index -> index == field.index())) {
        bystanders.add(
            new Bystander(
                new DateProfile(field, null),
                new NumberReadings(field, null, mark(source, field, options))));
      }
    }
  }

  private static @Nullable DecimalMark mark(Source source, Field field, FileOptions options) {
    return source.holdsNumbers(field.index()) ? DecimalMark.POINT : options.decimal;
  }

  /** The indexes in the file of the columns to load. */
  int[] fields() {
    return fields;
  }

  @Override
  public void accept(long position, @Nullable String[] cells) {
    boolean allNull = true;
    for (int i = 0; i < fields.length; i++) {
      String text = nulls.apply(cells[fields[i]]);
      allNull &= text == null;
      columns[i].add(position, text);
    }
    nullRows += allNull ? 1 : 0;
    for (Bystander bystander : bystanders) {
      String text = nulls.apply(cells[bystander.dates().field().index()]);
      if (text != null && !text.isBlank()) {
        bystander.dates().add(position, text);
        bystander.numbers().add(position, text);
      }
    }
  }

  List<ColumnReader> settle(Consumer<String> notes) {
    List<DateProfile> dates =
        Arrays.stream(columns).filter(ColumnProfile::temporal).map(ColumnProfile::dates).toList();
    DateOrder order = order(dates, notes);
    DecimalChoice decimals =
        new DecimalChoice(
            Stream.concat(
                    Arrays.stream(columns).map(ColumnProfile::numbers),
                    bystanders.stream().map(Bystander::numbers))
                .toList(),
            usualMark);
    List<ColumnReader> readers =
        Arrays.stream(columns).map(column -> column.settle(order, decimals, notes)).toList();
    if (pattern != null && dates.stream().noneMatch(DateProfile::matchesPattern)) {
      notes.accept("No column matches --date-format exactly.");
    }
    if (nullRows > 0) {
      notes.accept("Kept " + nullRows + " row(s) in which every value is NULL.");
    }
    return readers;
  }

  private @Nullable DateOrder order(List<DateProfile> dates, Consumer<String> notes) {
    if (dates.stream().noneMatch(DateProfile::needsOrder)) {
      return null;
    }
    DateOrder given = pattern == null ? null : pattern.order();
    if (given != null) {
      notes.accept("Dates that do not match --date-format are read " + given + ", as it implies.");
      return given;
    }
    Map<DateOrder, DateProfile> proofs = proofs(dates);
    if (proofs.isEmpty()) {
      proofs = proofs(bystanders.stream().map(Bystander::dates).toList());
    }
    if (proofs.size() > 1) {
      throw Refusals.badFile(
          proofs.entrySet().stream()
                  .map(proof -> proof.getValue().proof() + " is " + proof.getKey())
                  .collect(Collectors.joining(", but ", "The file's dates disagree: ", ". "))
              + "Write them one way, or choose one with --date-format and keep the other column"
              + " as text with --type.");
    }
    proofs.forEach(
        (order, column) ->
            notes.accept("Dates are read " + order + ", because of " + column.proof() + "."));
    return proofs.keySet().stream().findFirst().orElse(null);
  }

  private static Map<DateOrder, DateProfile> proofs(List<DateProfile> dates) {
    Map<DateOrder, DateProfile> proofs = new EnumMap<>(DateOrder.class);
    for (DateProfile column : dates) {
      DateOrder order = column.provenOrder();
      if (order != null) {
        proofs.putIfAbsent(order, column);
      }
    }
    return proofs;
  }
}
