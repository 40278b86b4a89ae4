package dev.tacit.distribution.harness;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.nio.file.Path;
import java.util.List;

/** Options for encrypted loads, by the planes that a test needs. */
public final class Loads {
  public static final LoadOptions NO_PLANES = LoadOptions.DEFAULT.noPlanes();

  private Loads() {}

  /** Full planes for those columns alone, which are named with commas between. */
  public static LoadOptions roles(String filters, String sums) {
    return LoadOptions.DEFAULT.role(Role.FILTER, names(filters)).role(Role.SUM, names(sums));
  }

  /** Full planes for every role that suits a column of the file. */
  public static LoadOptions everyRole(Path file, LoadOptions options) {
    List<Column> columns = TacitClient.inspect(file, options).columns();
    return options
        .role(Role.FILTER, columns.stream().map(Column::name).toList())
        .role(
            Role.SUM,
            columns.stream().filter(column -> column.type().numeric()).map(Column::name).toList());
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
  }
}
