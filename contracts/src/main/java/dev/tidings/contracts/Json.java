package dev.tidings.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Strict JSON in UTF-8, with numbers that keep every digit and their scale. */
public final class Json {
  /** The deepest nesting of objects and arrays that is read or written. */
  public static final int MAX_DEPTH = 200;

  static final int MAX_STRING_LENGTH = 16 * 1024 * 1024;

  private static final char MARK = '\uFEFF';

  private static final String TOO_DEEP = "nested more than " + MAX_DEPTH + " levels deep";

  /** The parts of Jackson's messages that speak of its own settings. */
  private static final Pattern JARGON = Pattern.compile(
      ", from `.*`|:? ?\\(?(?:enable|not recognized as one since) .*| \\((?:for \\w+ starting|start marker) at .*");

  private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          // The usual pool is one queue, on which publishers and handlers would contend.
          .recyclerPool(JsonRecyclerPools.threadLocalPool())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .streamReadConstraints(StreamReadConstraints.builder()
              .maxNestingDepth(MAX_DEPTH)
              .maxStringLength(MAX_STRING_LENGTH)
              .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build())
      .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
      .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
      .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
      .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
      .build();

  private static final ObjectReader TREES =
      MAPPER.readerFor(JsonNode.class).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final ObjectWriter TREE_WRITER = new JsonMapper(MAPPER
          .tokenStreamFactory()
          .rebuild()
          .addDecorator((factory, generator) -> new StrictGenerator(generator))
          .build())
      .writerFor(JsonNode.class);

  private Json() {}

  /** The text is not JSON, or the tree cannot be written as JSON. */
  public static final class Malformed extends RuntimeException {
    /** Where a reason starts to quote the text. */
    private static final Pattern QUOTING = Pattern.compile("(?s) ?[:('\"`].*");

    private final String summary;

    Malformed(String message) {
      this(message, "");
    }

    private Malformed(String reason, String place) {
      super(reason + place);
      this.summary = QUOTING.matcher(reason).replaceFirst("") + place;
    }

    /** Returns the kind of mistake and its place, and nothing of the text itself. */
    public String summary() {
      return summary;
    }
  }

  /** The mapper behind these methods. */
  public static JsonMapper mapper() {
    return MAPPER;
  }

  /**
   * Reads exactly one JSON value. A byte order mark is skipped.
   *
   * @throws Malformed with the cause, the line and the column
   */
  public static JsonNode parse(byte[] utf8) {
    // Jackson's byte parser would let overlong forms and encoded surrogates through.
    CharBuffer text = decode(utf8);
    int start = text.hasRemaining() && text.get(0) == MARK ? 1 : 0;
    return read(MAPPER.createParser(text.array(), start, text.limit() - start));
  }

  /** Reads exactly one JSON value, as {@link #parse(byte[])} does. */
  public static JsonNode parse(String text) {
    return read(MAPPER.createParser(withoutMark(text)));
  }

  /**
   * Writes compact JSON in UTF-8.
   *
   * @throws Malformed if the tree holds what {@link #parse} would refuse: NaN, an infinity, too
   *     many levels
   */
  public static byte[] write(JsonNode tree) {
    try {
      return TREE_WRITER.writeValueAsBytes(tree);
    } catch (JacksonException e) {
      throw new Malformed(reason(e));
    }
  }

  static String withoutMark(String text) {
    return !text.isEmpty() && text.charAt(0) == MARK ? text.substring(1) : text;
  }

  static CharBuffer decode(byte[] utf8) {
    ByteBuffer bytes = ByteBuffer.wrap(utf8);
    try {
      return UTF_8.newDecoder().decode(bytes);
    } catch (CharacterCodingException e) {
      String before = new String(utf8, 0, bytes.position(), UTF_8);
      throw new Malformed(
          String.format(Locale.ROOT, "not UTF-8: byte 0x%02X", utf8[bytes.position()]),
          " at line " + (before.chars().filter(c -> c == '\n').count() + 1) + ", column "
              + (before.length() - before.lastIndexOf('\n')));
    }
  }

  private static JsonNode read(JsonParser parser) {
    try {
      if (parser.nextToken() == null) {
        throw new Malformed("empty input, where a JSON value was expected");
      }
      JsonNode tree = TREES.readValue(parser);
      if (parser.nextToken() != null) {
        throw malformed("more text after the end of the JSON value", parser.currentTokenLocation());
      }
      return tree == null ? MAPPER.nullNode() : tree;
    } catch (JacksonException e) {
      TokenStreamLocation place = e.getLocation();
      throw malformed(
          reason(e), place == null || place.getLineNr() < 1 ? parser.currentLocation() : place);
    } catch (NumberFormatException e) {
      throw malformed("a number's exponent is out of range", parser.currentTokenLocation());
    } finally {
      parser.close();
    }
  }

  private static Malformed malformed(String reason, TokenStreamLocation place) {
    return new Malformed(
        reason, " at line " + place.getLineNr() + ", column " + place.getColumnNr());
  }

  private static String reason(JacksonException e) {
    String message = String.valueOf(e.getOriginalMessage());
    if (message.contains("nesting depth")) {
      return TOO_DEEP;
    }
    return Excerpt.line(message, 300)
        .replaceFirst(
            "^Duplicate (?:field|property|Object property) ['\"](.*?)['\"] for .*",
            "duplicate key '$1'")
        .transform(text -> JARGON.matcher(text).replaceFirst(""));
  }
}
