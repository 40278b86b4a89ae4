package dev.tacit.service.key;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.KeyList;
import dev.tacit.service.access.Caller;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/keys/{ring}/{keyId}")
class KeyController {
  private final EvaluationKeys keys;

  KeyController(EvaluationKeys keys) {
    this.keys = keys;
  }

  @GetMapping
  @Operation(summary = "List the evaluation keys held for a secret key")
  KeyList listKeys(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String ring,
      @PathVariable String keyId) {
    return new KeyList(keys.list(set(caller, ring, keyId)));
  }

  @PutMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Upload one evaluation key: public, relinearization or rotation-N")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE))
  void uploadKey(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String ring,
      @PathVariable String keyId,
      @PathVariable String name,
      InputStream body) {
    KeySet set = set(caller, ring, keyId);
    KeyPurpose purpose = KeyPurpose.parse(name);
    keys.put(set, purpose, Bodies.read(body, set.ring().keyBytes(purpose), "this key"));
  }

  @DeleteMapping
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete the evaluation keys of a secret key")
  void deleteKeys(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String ring,
      @PathVariable String keyId) {
    keys.delete(set(caller, ring, keyId));
  }

  private static KeySet set(Caller caller, String ring, String keyId) {
    return new KeySet(
        caller,
        Ring.builtIn(ring)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.BAD_KEY,
                        "Not a parameter set. Use one of "
                            + Ring.BUILT_IN.stream().map(Ring::name).toList()
                            + ".")),
        keyId);
  }
}
