package dev.tidings.registry.server.api;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Version;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.RegistryJson;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a request. */
public final class Requests {
  private static final int LARGEST_BODY = 16 << 20;

  private Requests() {}

  /** A query parameter, unless it is absent or empty. */
  public static @Nullable String optional(Context request, String name) {
    String value = request.queryParam(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** A query parameter that must be there. */
  public static String required(Context request, String name) {
    return Optional.ofNullable(optional(request, name))
        .orElseThrow(() -> new IllegalArgumentException("the parameter " + name + " is missing"));
  }

  /** A query parameter that is a number from 1 to a limit. */
  public static long number(Context request, String name, long otherwise, long most) {
    String text = optional(request, name);
    if (text == null) {
      return otherwise;
    }
    if (!text.matches("[1-9][0-9]{0,17}") || Long.parseLong(text) > most) {
      throw new IllegalArgumentException(name + " must be a number from 1 to " + most);
    }
    return Long.parseLong(text);
  }

  /** The version that the path names. */
  public static ContractId id(Context request) {
    return new ContractId(request.pathParam("name"), Version.parse(request.pathParam("version")));
  }

  static <T extends Record> T body(Context request, Class<T> type) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    copyBody(request, body, LARGEST_BODY);
    return RegistryJson.read(body.toByteArray(), type);
  }

  /**
   * Reads what is left of a refused request. A client that is cut off while it sends never sees the
   * answer.
   */
  public static void discardBody(Context request) {
    try {
      copyBody(request, OutputStream.nullOutputStream(), 4L * LARGEST_BODY);
    } catch (IOException | RegistryException.WrongCall e) {
      // Then it is cut off after all.
    }
  }

  /** Counts as it goes, since a chunked request states no length. */
  static void copyBody(Context request, OutputStream out, long limit) throws IOException {
    InputStream in = request.bodyInputStream();
    byte[] buffer = new byte[16_384];
    long total = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      total += count;
      if (total > limit || request.req().getContentLengthLong() > limit) {
        throw new RegistryException.WrongCall(
            413, "the request is over the limit of " + (limit >> 20) + " MiB");
      }
      out.write(buffer, 0, count);
    }
  }
}
