package dev.tacit.sdk.vault;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.TableListing;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The service, as the owner of encrypted tables sees it. */
public interface Store extends TableListing {

  /** Fails as STALE_PLAN unless each version is the current one, or a holder's. */
  Reader read(Versions versions, Activity activity);

  Upload upload(Activity activity);

  /** Fails as STALE_PLAN if a table has changed, or another writer has the turn. */
  void commit(Commit commit, Activity activity);

  /**
   * Waits until other clients' commits to those tables must wait, for at most {@code longest} from
   * then on.
   */
  Turn turn(Set<String> tables, Duration longest, Activity activity);

  /** Draws numbers of a sequence, and returns how many were drawn before. */
  long draw(String sequence, int count, Activity activity);

  /** A writer's turn at some tables, which lasts until it is closed. */
  interface Turn extends AutoCloseable {
    String id();

    @Override
    void close();
  }

  /** Holds versions of tables until it is closed. */
  interface Reader extends AutoCloseable {
    Held held();

    /** The same reader, for another statement of its transaction. */
    Reader on(Activity activity);

    Manifest manifest(String table);

    /** Sealed records of a table's log; it may give only the first of them. */
    List<byte[]> log(String table, int first, int end);

    byte[] dictionary(String table, int column);

    /** One of {@link CubeFiles#sealed}. */
    byte[] cubeBlob(String cube, int index);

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
    String id();

    /** The same upload, for another statement of its transaction. */
    Upload on(Activity activity);

    void put(String id, List<byte[]> parts);

    TableInfo stage(Stage stage);

    @Override
    void close();
  }
}
