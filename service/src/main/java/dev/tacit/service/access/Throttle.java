package dev.tacit.service.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.tenant.Busy;
import dev.tacit.service.tenant.SharedQuota;
import dev.tacit.service.web.Bodies;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Bounds each caller's requests a second, and the memory of the bodies that are being read. */
@Component
class Throttle extends OncePerRequestFilter {
  private static final int BURST_SECONDS = 2;

  /** Even with every thread reading one, bodies of this size take little. */
  private static final long SMALL_BYTES = 256_000;

  private static final long LARGEST_BYTES = 200_000_000;

  /** These go to the storage as they arrive. */
  private static final Pattern STREAMED = Pattern.compile("/v1/(tables|uploads/[^/]+/blobs)/[^/]+");

  private final long rate;
  private final long fileBytes;
  private final Cache<String, Bucket> buckets =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).maximumSize(100_000).build();

  // A body is copied as it is parsed.
  private final SharedQuota bodies = new SharedQuota(Runtime.getRuntime().maxMemory() / 8);

  Throttle(ServiceSettings settings) {
    this.rate = settings.number(Setting.REQUESTS_PER_SECOND);
    this.fileBytes = settings.bytes(Setting.FILE_MB);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    if (!(request.getUserPrincipal() instanceof Authentication known
        && known.getPrincipal() instanceof Caller caller)) {
      chain.doFilter(request, response);
      return;
    }
    count(caller);
    long bytes = buffered(request);
    if (bytes > 0 && !bodies.tryTake(caller.tenant(), bytes)) {
      throw new Busy("The service is at its limit of large requests.", 1);
    }
    try {
      chain.doFilter(request, response);
    } finally {
      bodies.give(caller.tenant(), bytes);
    }
  }

  private void count(Caller caller) {
    ConsumptionProbe probe =
        buckets
            .get(
                caller.id(),
                id ->
                    Bucket.builder()
                        .addLimit(
                            limit ->
                                limit
                                    .capacity(BURST_SECONDS * rate)
                                    .refillGreedy(rate, Duration.ofSeconds(1)))
                        .build())
            .tryConsumeAndReturnRemaining(1);
    if (!probe.isConsumed()) {
      throw new Busy(
          "This caller is past the limit of "
              + rate
              + " requests a second ("
              + Setting.REQUESTS_PER_SECOND.variable()
              + ").",
          1);
    }
  }

  private long buffered(HttpServletRequest request) {
    long length = request.getContentLengthLong();
    boolean streamed =
        request.getMethod().equals("PUT") && STREAMED.matcher(request.getRequestURI()).matches();
    if (length > (streamed ? fileBytes : LARGEST_BYTES)) {
      throw streamed
          ? Bodies.tooLarge(fileBytes, "a file (" + Setting.FILE_MB.variable() + ")")
          : Bodies.tooLarge(LARGEST_BYTES, "any request");
    }
    if (streamed) {
      return 0;
    }
    if (request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
      return Limits.REQUEST_BYTES;
    }
    return length > SMALL_BYTES ? length : 0;
  }
}
