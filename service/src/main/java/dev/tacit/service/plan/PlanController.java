package dev.tacit.service.plan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.service.access.Caller;
import dev.tacit.service.web.Bodies;
import dev.tacit.service.web.ConnectionWatch;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PlanController {
  private final Plans plans;

  PlanController(Plans plans) {
    this.plans = plans;
  }

  @PostMapping(path = "/v1/plans", consumes = MediaType.APPLICATION_JSON_VALUE)
  @Operation(summary = "Plan a template, building its cube if it is new")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = PlanRequest.class)))
  Plan planTemplate(
      @AuthenticationPrincipal Caller caller,
      @Parameter(hidden = true) @RequestAttribute(ConnectionWatch.CLOSED)
          BooleanSupplier clientGone,
      InputStream body) {
    PlanRequest request =
        Bodies.json(body, 4L * Limits.SQL_CHARACTERS, "a plan request", PlanRequest.class);
    if (request.version() != Plan.VERSION
        || request.template() == null
        || request.tables() == null) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A plan request has version "
              + Plan.VERSION
              + ", a template and tables. Send all three.");
    }
    return plans.plan(caller, new Planning(caller.tenant(), request, clientGone));
  }
}
