package dev.tacit.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;

/** Writes certificate.pem and key.pem for 127.0.0.1. */
public final class Certificates {
  private Certificates() {}

  public static void make(Path directory) throws Exception {
    Path file = directory.resolve("store.p12");
    char[] password = "insecure".toCharArray();
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/keytool").toString(),
                "-genkeypair",
                "-alias",
                "a",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=tacit",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                new String(password))
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    Files.writeString(
        directory.resolve("certificate.pem"),
        pem("CERTIFICATE", store.getCertificate("a").getEncoded()));
    Files.writeString(
        directory.resolve("key.pem"), pem("PRIVATE KEY", store.getKey("a", password).getEncoded()));
  }

  private static String pem(String kind, byte[] der) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(der)
        + "\n-----END "
        + kind
        + "-----\n";
  }
}
