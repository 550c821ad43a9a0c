package dev.tidings.benchmarks.work;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the messages carry.
 *
 * @param bytes about how large a body is
 */
public record Cargo(Kind kind, int bytes) {
  /** The event of the targets. */
  public static final Cargo ORDER = new Cargo(Kind.ORDER, 1000);

  /** A kind of payload. */
  public enum Kind {
    ORDER(Order.class, Order.CONTRACT),
    SURVEY(Survey.class, Survey.CONTRACT),
    TREE(JsonNode.class, null),
    TEXT(String.class, null);

    private final Class<?> type;
    private final @Nullable String contract;

    Kind(Class<?> type, @Nullable String contract) {
      this.type = type;
      this.contract = contract;
    }

    /** Gives the class of its payloads. */
    public Class<?> type() {
      return type;
    }

    /** Gives the name of its contract, whose version is 1.0. */
    public @Nullable String contract() {
      return contract;
    }
  }

  /** Gives a maker of numbered payloads. Surveys take turns among so many sites. */
  public IntFunction<Object> maker(int sites) {
    return switch (kind) {
      case ORDER -> Order::number;
      case SURVEY -> {
        List<Survey.Sample> samples = Survey.samples(bytes);
        yield seq -> new Survey(seq, "s" + seq % sites, samples);
      }
      case TREE -> {
        JsonNode samples = RawCodec.MAPPER.valueToTree(Survey.samples(bytes));
        yield seq -> RawCodec.MAPPER.createObjectNode().put("seq", seq).set("samples", samples);
      }
      case TEXT -> {
        String words =
            " Größe und Gewicht geprüft, alles in Ordnung. ".repeat(Math.max(1, bytes / 49));
        yield seq -> seq + words;
      }
    };
  }

  /** Reads a payload's number. */
  public static int numberOf(Object payload) {
    if (payload instanceof Order order) {
      return Math.toIntExact(order.seq());
    } else if (payload instanceof Survey survey) {
      return survey.seq();
    } else if (payload instanceof Survey.Next survey) {
      return survey.seq();
    } else if (payload instanceof String text) {
      return Integer.parseInt(text, 0, text.indexOf(' '), 10);
    }
    return ((JsonNode) payload).get("seq").intValue();
  }

  @Override
  public String toString() {
    String size = bytes < 1000
        ? bytes + " B"
        : bytes < 1_000_000 ? bytes / 1000 + " KB" : bytes / 1_000_000 + " MB";
    return size + " " + kind.type.getSimpleName();
  }
}
