package dev.tacit.gateway;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tacit.gateway.web.HttpServer;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/**
 * The certificate of both ports, which follows its files. It reads them every second, since a watch
 * misses the links that Kubernetes and certbot swap.
 */
final class ServedCertificate implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServedCertificate.class);

  private final GatewaySettings.Tls files;
  private final DefaultSslBundleRegistry bundles;
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("tacit-certificate").setDaemon(true).build());
  private volatile SSLContext context;
  private List<String> served;
  private boolean warned;

  ServedCertificate(GatewaySettings.Tls files) {
    this.files = files;
    served = read();
    SslBundle bundle = bundle(served);
    context = bundle.createSslContext();
    bundles = new DefaultSslBundleRegistry(HttpServer.BUNDLE, bundle);
  }

  SslBundles bundles() {
    return bundles;
  }

  SSLContext context() {
    return context;
  }

  /** To be called once the ports are open, so that neither misses a renewal. */
  void follow() {
    var unused = poller.scheduleWithFixedDelay(this::renew, 1, 1, TimeUnit.SECONDS);
  }

  private void renew() {
    try {
      List<String> current = read();
      if (!current.equals(served)) {
        SslBundle bundle = bundle(current);
        bundles.updateBundle(HttpServer.BUNDLE, bundle);
        context = bundle.createSslContext();
        served = current;
      }
      warned = false;
    } catch (RuntimeException e) {
      // Between the writes of the two files, they do not belong together.
      if (!warned) {
        LOG.warn("The gateway keeps its last certificate. {}", unusable().getMessage());
      }
      warned = true;
    }
  }

  private List<String> read() {
    try {
      return List.of(Files.readString(files.certificate()), Files.readString(files.key()));
    } catch (IOException e) {
      throw unusable();
    }
  }

  private SslBundle bundle(List<String> pem) {
    try {
      List<X509Certificate> chain = PemContent.of(pem.get(0)).getCertificates();
      PrivateKey key = PemContent.of(pem.get(1)).getPrivateKey();
      if (key != null) {
        Signature proof =
            Signature.getInstance(
                switch (key.getAlgorithm()) {
                  case "RSA" -> "SHA256withRSA";
                  case "EC" -> "SHA256withECDSA";
                  default -> key.getAlgorithm();
                });
        if (key.getAlgorithm().equals("RSASSA-PSS")) {
          proof.setParameter(
              new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
        }
        proof.initSign(key);
        byte[] signed = proof.sign();
        proof.initVerify(chain.get(0).getPublicKey());
        if (proof.verify(signed)) {
          return SslBundle.of(new PemSslStoreBundle(PemSslStore.of(chain, key), null));
        }
      }
    } catch (GeneralSecurityException | RuntimeException e) {
      // The cause can quote the key.
    }
    throw unusable();
  }

  private TacitException unusable() {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot use %s and %s. Give a certificate chain and its own unencrypted key, in PEM."
            .formatted(files.certificate(), files.key()));
  }

  @Override
  public void close() {
    poller.shutdown();
  }
}
