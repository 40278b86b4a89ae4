package dev.tacit.bench.micro;

import static dev.tacit.bench.micro.Lineitem.RING;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.KeyPurpose;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What it costs to cross from Java to Go: with nothing, with a handle, and with megabytes. */
@State(Scope.Benchmark)
@Warmup(iterations = 3)
public class Bridge {
  private final SecretKey key = SecretKey.generate(RING);
  private final byte[] relinearization = key.evaluationKey(KeyPurpose.RELINEARIZATION);

  public Bridge() {
    Engine.useThreads(1);
  }

  @Benchmark
  public String bareCall() {
    return Engine.kernels();
  }

  @Benchmark
  public String callOnHandle() {
    return key.id();
  }

  @Benchmark
  public void readEvaluationKey() {
    new EvaluationKey(RING, key.id(), KeyPurpose.RELINEARIZATION, relinearization).close();
  }
}
