package dev.tacit.service.web;

import com.google.common.base.Throwables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.store.Outages;
import dev.tacit.service.tenant.Busy;
import java.io.IOException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import org.springframework.web.util.DisconnectedClientHelper;

/** Answers every failure with an RFC 9457 problem that has a {@code code}. */
@RestControllerAdvice
public class Problems extends ResponseEntityExceptionHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  /** A failure as the client may see it. An unexpected one is logged, and its text withheld. */
  public static TacitException describe(Throwable failure) {
    if (failure instanceof TacitException known && known.code() != ErrorCode.INTERNAL) {
      return known;
    }
    if (failure instanceof Busy) {
      return new TacitException(ErrorCode.BUSY, String.valueOf(failure.getMessage()));
    }
    if (failure instanceof InvalidParameterException
        || failure instanceof RequestRejectedException) {
      return malformed();
    }
    if (Outages.concern(failure)) {
      return Outages.of(failure);
    }
    if (DisconnectedClientHelper.isClientDisconnectedException(failure)) {
      return Bodies.endedEarly();
    }
    if (failure instanceof IOException) {
      return Outages.of(failure);
    }
    LOG.error("A request failed", failure);
    if (Throwables.getCausalChain(failure).stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The service's heap is full. Try again when fewer large queries run, use fewer or coarser"
              + " keys and conditions, or raise the heap with TACIT_JAVA_OPTS=-Xmx4g or more.");
    }
    return new TacitException(
        ErrorCode.INTERNAL, "The service failed on this request. See its log.");
  }

  public static TacitException malformed() {
    return new TacitException(
        ErrorCode.BAD_REQUEST,
        "The method, the URL or a header has a form that no route takes. Check the names in it.");
  }

  @ExceptionHandler
  ResponseEntity<ProblemDetail> failed(Exception failure) {
    TacitException known = describe(failure);
    ProblemDetail problem =
        ProblemDetail.forStatusAndDetail(
            HttpStatusCode.valueOf(known.code().httpStatus()), known.withoutOffers());
    problem.setProperty("code", known.code());
    if (!known.offers().isEmpty()) {
      problem.setProperty("offers", known.offers());
    }
    ResponseEntity.BodyBuilder response =
        ResponseEntity.status(known.code().httpStatus())
            .contentType(MediaType.APPLICATION_PROBLEM_JSON);
    if (known.code() == ErrorCode.BUSY || known.code() == ErrorCode.UNAVAILABLE) {
      response.header(
          HttpHeaders.RETRY_AFTER,
          Long.toString(failure instanceof Busy busy ? busy.seconds() : 1));
    }
    return response.body(problem);
  }

  @Override
  protected ResponseEntity<Object> createResponseEntity(
      @Nullable Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
    if (body instanceof ProblemDetail problem) {
      problem.setProperty(
          "code",
          status.isSameCodeAs(HttpStatus.NOT_FOUND)
              ? ErrorCode.NOT_FOUND
              : status.is4xxClientError() ? ErrorCode.BAD_REQUEST : ErrorCode.INTERNAL);
    }
    return super.createResponseEntity(body, headers, status, request);
  }
}
