package dev.tacit.sdk;

import dev.tacit.files.Content;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.sdk.change.EncryptedLoad;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to read a file and what to do with its table. Each method returns a changed copy. */
public final class LoadOptions {
  /** Creates the table from all columns, with types from the whole file. */
  public static final LoadOptions DEFAULT = new LoadOptions();

  // Set only on a copy, before it is returned.
  LoadMode mode = LoadMode.CREATE;
  @Nullable String batchId;
  boolean dryRun;
  FileOptions file = FileOptions.DEFAULT;
  Policy policy = Policy.OPEN;
  ChangeListener listener = ChangeListener.NONE;
  private Map<Role, List<String>> roles = Map.of();
  private boolean noPlanes;
  private List<String> key = List.of();
  private @Nullable Integer depth;
  private @Nullable Integer security;
  private @Nullable TableLayout layout;

  private LoadOptions() {}

  public LoadOptions mode(LoadMode newMode) {
    return changed(copy -> copy.mode = newMode);
  }

  /** Names the load, so that a repeat of it is ignored. */
  public LoadOptions batchId(String id) {
    return changed(copy -> copy.batchId = id);
  }

  /** Reads and checks the file, and sends none of it. */
  public LoadOptions dryRun() {
    return changed(copy -> copy.dryRun = true);
  }

  /**
   * Sets any option of how the file is read, as its flag of {@code tacit load} does: {@code
   * with("encoding", "windows-1252")}. A repeat of columns, header, type or null adds to it.
   *
   * @param flag columns, type, null, date-format, decimal, encoding, delimiter, quote, header,
   *     skip, skip-last or empty-rows
   * @throws TacitException with BAD_REQUEST for another flag, or a value that the flag cannot have
   */
  public LoadOptions with(String flag, String value) {
    return reading(file.with(flag, value));
  }

  /** Loads only these columns. */
  public LoadOptions columns(List<String> names) {
    return reading(file.columns(names));
  }

  /** Gives a column a SQL type, such as {@code VARCHAR} or {@code DECIMAL(12,2)}. */
  public LoadOptions type(String column, String sqlType) {
    return reading(file.type(column, sqlType));
  }

  /** Reads this text as NULL, as well as the empty field. */
  public LoadOptions nullText(String text) {
    return with("null", text);
  }

  /** Reads dates with a strptime format, such as {@code %m/%d/%Y}. */
  public LoadOptions dateFormat(String format) {
    return with("date-format", format);
  }

  /**
   * Restricts a public table from the moment that it is loaded. It keeps the restrictions that it
   * has.
   */
  public LoadOptions policy(Policy restrictions) {
    return changed(copy -> copy.policy = restrictions);
  }

  /**
   * Names the columns of an encrypted table that have a role. Once FILTER or SUM is named, a column
   * has only the roles that it is named for; until then narrow columns and dates get planes to
   * filter, and numbers to sum.
   */
  public LoadOptions role(Role role, List<String> columns) {
    Map<Role, List<String>> named = new HashMap<>(roles);
    named.put(role, List.copyOf(columns));
    return changed(copy -> copy.roles = Map.copyOf(named));
  }

  /**
   * Declares the primary key of an encrypted table. A file that repeats it, or lacks a value of it,
   * is refused.
   */
  public LoadOptions key(List<String> columns) {
    return changed(copy -> copy.key = List.copyOf(columns));
  }

  /** Stores an encrypted table's sealed columns and their indexes, and nothing for scans. */
  public LoadOptions noPlanes() {
    return changed(copy -> copy.noPlanes = true);
  }

  /**
   * The products that a query on an encrypted table may chain; 7 by default. Its size grows in
   * step.
   */
  public LoadOptions depth(int products) {
    return changed(copy -> copy.depth = products);
  }

  /** The bits of security of an encrypted table: 128, the default, 192 or 256. */
  public LoadOptions security(int bits) {
    return changed(copy -> copy.security = bits);
  }

  /** How an encrypted table stores its values; in digits by default. */
  public LoadOptions layout(TableLayout chosen) {
    return changed(copy -> copy.layout = chosen);
  }

  /** Follows an encrypted load. */
  public LoadOptions listener(ChangeListener follower) {
    return changed(copy -> copy.listener = follower);
  }

  EncryptedLoad encrypted(String table, Content source) {
    if (!policy.equals(Policy.OPEN)) {
      throw Policy.notForEncrypted();
    }
    if (noPlanes && (!roles.isEmpty() || layout == TableLayout.WORD)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Roles and the word layout need planes. Leave them out, or store planes.");
    }
    return new EncryptedLoad(
        table,
        source,
        file,
        mode,
        batchId,
        noPlanes ? Map.of(Role.FILTER, List.of()) : roles,
        key,
        TableRings.depth(layout, depth, security),
        security);
  }

  void requirePublic() {
    if (noPlanes
        || !key.isEmpty()
        || !roles.isEmpty()
        || depth != null
        || security != null
        || layout != null) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Keys, planes, roles, layout, depth and security are for encrypted tables. Leave them"
              + " out, or load the table encrypted.");
    }
  }

  private LoadOptions reading(FileOptions options) {
    return changed(copy -> copy.file = options);
  }

  private LoadOptions changed(Consumer<LoadOptions> change) {
    LoadOptions copy = new LoadOptions();
    copy.mode = mode;
    copy.batchId = batchId;
    copy.dryRun = dryRun;
    copy.file = file;
    copy.policy = policy;
    copy.listener = listener;
    copy.roles = roles;
    copy.noPlanes = noPlanes;
    copy.key = key;
    copy.depth = depth;
    copy.security = security;
    copy.layout = layout;
    change.accept(copy);
    return copy;
  }
}
