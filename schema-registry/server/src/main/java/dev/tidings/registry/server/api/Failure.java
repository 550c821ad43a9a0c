package dev.tidings.registry.server.api;

import dev.tidings.contracts.ContractException;
import dev.tidings.registry.Problem;
import dev.tidings.registry.RegistryException;
import io.javalin.http.HttpResponseException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a caller is told of an exception. */
public record Failure(int status, String message, List<Problem> problems) {
  private static final Logger LOG = LoggerFactory.getLogger(Failure.class);

  /** Logs what is the server's own fault, and tells the caller no more than that. */
  public static Failure of(Exception e) {
    if (e instanceof RegistryException.Refused refused) {
      return new Failure(409, refused.summary(), refused.problems());
    }
    if (e instanceof RegistryException.WrongCall wrong) {
      return plain(wrong.status(), e);
    }
    if (e instanceof HttpResponseException http) {
      return plain(http.getStatus(), e);
    }
    if (e instanceof IllegalArgumentException || e instanceof ContractException) {
      return plain(400, e);
    }
    if (e.getCause() instanceof CharacterCodingException) {
      return new Failure(400, "the request is not UTF-8", List.of());
    }
    LOG.error("A request failed", e);
    return e instanceof JdbiException
        ? new Failure(503, "the registry's database failed; its log has the cause", List.of())
        : new Failure(500, "the registry failed; its log has the cause", List.of());
  }

  private static Failure plain(int status, Exception e) {
    return new Failure(status, String.valueOf(e.getMessage()), List.of());
  }
}
