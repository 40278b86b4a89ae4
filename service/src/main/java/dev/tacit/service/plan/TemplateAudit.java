package dev.tacit.service.plan;

import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Spending;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.table.TableName;
import dev.tacit.service.tenant.Tenant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Records what is done with a template on public tables, also for the owners of granted ones. */
@Component
public class TemplateAudit {
  private final Audit audit;

  TemplateAudit(Audit audit) {
    this.audit = audit;
  }

  /** {@code spending} is null unless it cost some of a budget. */
  public void record(
      Caller caller, String action, PlanRequest request, @Nullable Spending spending) {
    List<String> targets = new ArrayList<>();
    Map<Tenant, String> owners = new HashMap<>();
    for (String table : new TreeSet<>(request.tables().keySet())) {
      String cost =
          spending == null || !spending.table().equalsIgnoreCase(table)
              ? ""
              : " (spent "
                  + spending.epsilon().toPlainString()
                  + ", "
                  + spending.left().toPlainString()
                  + " left)";
      targets.add(table + cost);
      TableName own = TableName.of(caller.tenant(), table);
      if (!own.owner().equals(caller.tenant())) {
        owners.merge(own.owner(), own.name() + cost, (first, next) -> first + ", " + next);
      }
    }
    audit.ran(caller, action, String.join(", ", targets), request.template(), owners);
  }
}
