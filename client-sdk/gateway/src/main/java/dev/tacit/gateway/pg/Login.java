package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Caller;
import java.util.List;

/**
 * Who a connection is for.
 *
 * @param database the name that the client gave, since there is only one
 */
record Login(Caller caller, String database, int processId) {
  String user() {
    return caller.user().name();
  }

  /** As catalog.sql has it. */
  List<Object> row() {
    return List.of(user(), database, processId, caller.user().writer());
  }
}
