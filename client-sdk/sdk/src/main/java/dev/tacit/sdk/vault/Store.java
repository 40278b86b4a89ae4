package dev.tacit.sdk.vault;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.TableListing;
import java.util.List;
import java.util.Map;

/** The service, as the owner of encrypted tables sees it. */
public interface Store extends TableListing {

  /** Fails as STALE_PLAN unless these are the current versions. */
  Reader read(Map<String, Long> versions, Activity activity);

  Upload upload(Activity activity);

  void drop(String table, Activity activity);

  /** Holds versions of tables until it is closed. */
  interface Reader extends AutoCloseable {
    Manifest manifest(String table);

    byte[] dictionary(String table, int column);

    /** Sealed pages of a file, one after another. */
    byte[] pages(String table, FileName file, long first, int count);

    /** Of a table in format 1, the planes that give values back, each cut after its first limb. */
    List<byte[]> chunk(String table, int column, int chunk);

    /** Does ahead of time what the first scan that needs these keys would. */
    default void uploadKeys(TableKey key, List<KeyPurpose> needed) {}

    default void uploadKeys(PageFetch fetch) {}

    /** The id of the secret key that a fetch's inputs are encrypted under. */
    String keyId(PageFetch fetch);

    /** Encrypts the slots of each input, and decrypts the slots of each block. */
    List<long[]> fetch(PageFetch fetch, String template, List<int[]> inputs);

    /** The outputs of each block. */
    List<byte[]> scan(TableKey key, ScanRequest request, List<byte[]> inputs);

    @Override
    void close();
  }

  /** Blobs that are dropped when it is closed, unless they were committed. */
  interface Upload extends AutoCloseable {
    void put(String id, List<byte[]> parts);

    void commit(Commit commit);

    @Override
    void close();
  }
}
