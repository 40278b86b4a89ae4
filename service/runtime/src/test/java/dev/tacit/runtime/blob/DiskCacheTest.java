package dev.tacit.runtime.blob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  @TempDir Path directory;

  private static BlobFile add(DiskCache cache, String name) throws IOException {
    return cache.add(name, Files.write(cache.newFile(), new byte[10]));
  }

  @Test
  void theLeastRecentlyUsedGoesFirst() throws IOException {
    DiskCache cache = new DiskCache(directory, 25);
    add(cache, "a").close();
    add(cache, "b").close();
    cache.open("a").orElseThrow().close();
    add(cache, "c").close();
    assertThat(cache.open("b")).isEmpty();
    assertThat(cache.open("a")).isPresent();
    assertThat(directory.toFile().list()).hasSize(2);
  }

  @Test
  void anOpenFileOutlastsEvictionReplacementAndRemoval() throws IOException {
    DiskCache cache = new DiskCache(directory, 0);
    BlobFile first = add(cache, "a");
    BlobFile second = add(cache, "a");
    cache.remove("a");
    assertThat(first.path()).exists();
    assertThat(second.path()).exists();
    first.close();
    second.close();
    assertThat(directory).isEmptyDirectory();
  }
}
