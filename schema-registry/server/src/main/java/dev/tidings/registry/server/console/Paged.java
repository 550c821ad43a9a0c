package dev.tidings.registry.server.console;

import dev.tidings.registry.server.api.Requests;
import io.javalin.http.Context;
import java.util.List;

/**
 * One page of a long list.
 *
 * @param number counted from 1
 * @param total the length of the whole list
 */
public record Paged<T>(List<T> items, int number, int pages, int total) {
  private static final int SIZE = 50;

  static <T> Paged<T> of(List<T> all, Context request) {
    int pages = Math.max(1, (all.size() + SIZE - 1) / SIZE);
    int number = (int) Math.min(pages, Requests.number(request, "page", 1, Integer.MAX_VALUE));
    return new Paged<>(
        all.subList((number - 1) * SIZE, Math.min(all.size(), number * SIZE)),
        number,
        pages,
        all.size());
  }
}
