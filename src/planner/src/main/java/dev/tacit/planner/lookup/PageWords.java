package dev.tacit.planner.lookup;

import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.plan.Retrieval;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;

/** The records of a {@link PageFetch}, as words read from the blobs of its files. */
public final class PageWords implements IntBinaryOperator {
  private final Opened[] fileOfWord;
  private final int[] offsetOfWord;

  /** The parts of a file, and the first page of each. */
  private static final class Opened {
    final ByteBuffer[] parts;
    final int[] starts;
    final int pageBytes;

    Opened(List<ByteBuffer> parts, PageFile file, int pageBytes) {
      this.parts = parts.toArray(ByteBuffer[]::new);
      this.pageBytes = pageBytes;
      this.starts = new int[parts.size()];
      for (int i = 1; i < starts.length; i++) {
        starts[i] = starts[i - 1] + file.parts().get(i - 1).pages();
      }
    }
  }

  /** {@code blobs} gives the bytes of a part of a file. */
  public PageWords(
      Manifest manifest,
      List<FileName> files,
      BiFunction<FileName, PageFile.Part, ByteBuffer> blobs) {
    List<Opened> owners = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    for (FileName name : files) {
      PageFile file = manifest.file(name);
      Opened opened =
          new Opened(
              file.parts().stream().map(part -> blobs.apply(name, part)).toList(),
              file,
              PageLayout.of(manifest.shape(), name).pageBytes());
      for (int offset = 0; offset < opened.pageBytes; offset += Retrieval.WORD_BYTES) {
        owners.add(opened);
        offsets.add(offset);
      }
    }
    this.fileOfWord = owners.toArray(Opened[]::new);
    this.offsetOfWord = offsets.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public int applyAsInt(int page, int word) {
    Opened file = fileOfWord[word];
    int found = Arrays.binarySearch(file.starts, page);
    int part = found >= 0 ? found : -found - 2;
    int start = (page - file.starts[part]) * file.pageBytes;
    if (offsetOfWord[word] + Integer.BYTES <= file.pageBytes) {
      return file.parts[part].getInt(start + offsetOfWord[word])
          >>> (Byte.SIZE * (Integer.BYTES - Retrieval.WORD_BYTES));
    }
    int value = 0;
    for (int i = offsetOfWord[word]; i < offsetOfWord[word] + Retrieval.WORD_BYTES; i++) {
      value =
          value << Byte.SIZE | (i < file.pageBytes ? file.parts[part].get(start + i) & 0xff : 0);
    }
    return value;
  }
}
