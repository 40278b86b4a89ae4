package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.Commit;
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

    /** The planes that give a column's values back, each cut after its first limb. */
    List<byte[]> chunk(String table, int column, int chunk);

    /** Does ahead of time what the first scan that needs these keys would. */
    default void uploadKeys(TableKey key, List<KeyPurpose> needed) {}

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
