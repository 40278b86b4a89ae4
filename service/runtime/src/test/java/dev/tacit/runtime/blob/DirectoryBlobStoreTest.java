package dev.tacit.runtime.blob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryBlobStoreTest {
  @TempDir Path directory;

  @Test
  void aWriteThatFailsLeavesTheOldBlob() throws IOException {
    BlobStore store = new DirectoryBlobStore(directory);
    store.put("tenant/a", new ByteArrayInputStream(new byte[] {1}));
    InputStream closed = InputStream.nullInputStream();
    closed.close();
    assertThatThrownBy(
            () ->
                store.put(
                    "tenant/a",
                    new SequenceInputStream(new ByteArrayInputStream(new byte[100_000]), closed)))
        .isInstanceOf(IOException.class);
    assertThat(store.open("tenant/a").orElseThrow().path()).hasBinaryContent(new byte[] {1});

    assertThat(directory.resolve(".drafts")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/a", "../a", "a/../b", "a//b", ".drafts/a"})
  void namesCannotLeaveTheDirectory(String name) throws IOException {
    BlobStore store = new DirectoryBlobStore(directory);
    assertThatThrownBy(() -> store.open(name)).isInstanceOf(IllegalArgumentException.class);
  }
}
