package dev.tacit.service;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tacit.bridge.Engine;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.store.BackgroundTasks;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Gives memory back to the system once no work has come for a while. Go and the JVM collect only as
 * they allocate, so an idle service would keep its peak.
 */
@Component
class IdleMemory extends OncePerRequestFilter {
  private static final Duration GARBAGE_AFTER = Duration.ofSeconds(15);

  private final Executor executor;
  private final EvaluationKeys keys;
  private final Duration cachesAfter;

  // Guarded by this.
  private int working;
  private long lastWork = System.nanoTime();
  private long lastLook = lastWork;

  IdleMemory(
      Executor executor,
      EvaluationKeys keys,
      ServiceSettings settings,
      BackgroundTasks background) {
    this.executor = executor;
    this.keys = keys;
    this.cachesAfter = settings.duration(Setting.CACHE_SECONDS);
    background.every(Duration.ofSeconds(1), "free idle memory", this::look);
  }

  /** Probes and listings take no memory, and must not keep it either. */
  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return request.getMethod().equals("GET") && !request.getRequestURI().startsWith("/v1/queries");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    count(1);
    try {
      chain.doFilter(request, response);
    } finally {
      count(-1);
    }
  }

  private synchronized void count(int requests) {
    working += requests;
    lastWork = System.nanoTime();
  }

  private void look() {
    boolean garbage;
    boolean caches;
    synchronized (this) {
      long now = System.nanoTime();
      garbage = justIdleFor(GARBAGE_AFTER, now);
      caches = justIdleFor(cachesAfter, now);
      lastLook = now;
    }
    if (caches) {
      executor.dropCaches();
      keys.dropCache();
    }
    if (garbage || caches) {
      shrinkHeap();
      Engine.freeMemory();
    }
  }

  /** The JVM would keep over twice as much free heap as it uses, which suits it only under load. */
  private static synchronized void shrinkHeap() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String least = jvm.getVMOption("MinHeapFreeRatio").getValue();
    String most = jvm.getVMOption("MaxHeapFreeRatio").getValue();
    jvm.setVMOption("MinHeapFreeRatio", "0");
    jvm.setVMOption("MaxHeapFreeRatio", "10");
    System.gc();
    jvm.setVMOption("MaxHeapFreeRatio", most);
    jvm.setVMOption("MinHeapFreeRatio", least);
  }

  private boolean justIdleFor(Duration time, long now) {
    return working == 0 && lastLook - lastWork < time.toNanos() && now - lastWork >= time.toNanos();
  }
}
