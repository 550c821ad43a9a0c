package dev.tidings.benchmarks.codec;

import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Violation;
import dev.tidings.contracts.binding.Binding;
import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import tools.jackson.databind.JsonNode;

/**
 * From a record to validated bytes, and back: by Tidings, or with Jackson and networknt called
 * directly.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class Codecs {
  /** Whether it is the peer's turn. */
  @Param("false")
  public boolean direct;

  /** The kind of payload. */
  @Param("ORDER")
  public Cargo.Kind kind;

  /** About how large its body is. */
  @Param("1000")
  public int bytes;

  private Function<Object, byte[]> encoder;
  private Function<byte[], Object> decoder;
  private Object payload;
  private byte[] body;

  /** Makes one for JMH to fill in. */
  public Codecs() {}

  /** Loads the schema, and checks that a payload comes back as it was. */
  @org.openjdk.jmh.annotations.Setup
  public void prepare() {
    Cargo cargo = new Cargo(kind, bytes);
    if (direct) {
      RawCodec codec = new RawCodec(cargo, "");
      encoder = codec::encode;
      decoder = codec::decode;
    } else {
      ContractSchema schema = Contracts.onClassPath(getClass().getClassLoader())
          .get(ContractId.parse(kind.contract() + ":1.0"));
      Binding<Object> binding = Binding.of(kind.type(), schema);
      encoder = object -> {
        JsonNode tree = binding.toTree(object);
        require(schema.validateAsWriter(tree));
        return Json.write(tree);
      };
      decoder = text -> {
        JsonNode tree = Json.parse(text);
        require(schema.validateAsReader(tree));
        return binding.fromTree(tree);
      };
    }
    payload = cargo.maker(1).apply(1);
    body = encode();
    if (!decode().equals(payload)) {
      throw new IllegalStateException("a " + cargo + " does not come back as it was");
    }
  }

  private static void require(List<Violation> none) {
    if (!none.isEmpty()) {
      throw new IllegalArgumentException(none.toString());
    }
  }

  /** Object, tree, validation, bytes. */
  @Benchmark
  public byte[] encode() {
    return encoder.apply(payload);
  }

  /** Bytes, tree, validation, object. */
  @Benchmark
  public Object decode() {
    return decoder.apply(body);
  }
}
