package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.change.Alteration;
import dev.tacit.sql.change.Change;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The statements about how a table or a materialized view is stored. On a view, each builds it
 * again.
 */
public final class Maintenance {
  private Maintenance() {}

  /**
   * Writes the live rows anew, which drops deleted rows and narrows the codings to what is left.
   */
  public static void rewrite(
      Workspace work, String name, @Nullable Integer depth, @Nullable Integer security) {
    if (work.listed(name).view()) {
      ViewBuild.of(work.open(name))
          .with(depth, security, UnaryOperator.identity())
          .runOnFolded(work);
    } else {
      OpenTable table = work.openTable(name);
      NewTable.like(work, table, depth, security).write(work, LiveRows.of(table).rows()::forEach);
    }
  }

  public static void setUse(Workspace work, Alteration.ColumnUse use) {
    boolean view = work.listed(use.table()).view();
    OpenTable table = view ? work.open(use.table()) : work.openTable(use.table());
    String name = table.shape.column(use.column()).name();
    UnaryOperator<ColumnShape> reshape =
        old ->
            !old.name().equals(name)
                ? old
                : use.roles() != null
                    ? old.withRoles(use.roles())
                    : (old.lean() == null
                            ? old
                            : old.withRoles(Codings.suitable(old.column().type())))
                        .withDomain(use.domain());
    if (view) {
      ViewBuild.of(table).with(null, null, reshape).runOnFolded(work);
    } else {
      Fold.reshape(work, table, table.shape.indexOf(name), reshape);
    }
  }

  public static void createView(Workspace work, Change.CreateView view) {
    new ViewBuild(
            view.table(),
            view.definition(),
            view.depth(),
            view.security(),
            UnaryOperator.identity(),
            Declarations.NONE)
        .runOnFolded(work);
  }

  public static void refresh(Workspace work, String view) {
    ViewBuild.of(work.open(view)).runOnFolded(work);
  }

  /**
   * Makes a table fit for a query: one of an older format is written anew, and so is a view or a
   * cube that is behind.
   */
  public static void renew(Vault vault, String name, boolean outdated, Activity activity) {
    if (outdated) {
      Rotation.upgrade(vault, name, ChangeProgress.IGNORED, activity);
    } else if (TableInfo.isCube(name)) {
      CubeUpkeep.renew(vault, name, activity);
    } else {
      Autocommit.run(
          vault,
          ChangeProgress.IGNORED,
          activity,
          work -> {
            refresh(work, name);
            return true;
          });
    }
  }
}
