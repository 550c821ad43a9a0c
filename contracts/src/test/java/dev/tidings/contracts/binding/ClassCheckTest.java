package dev.tidings.contracts.binding;

import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tidings.contracts.ContractSchema;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

@NullUnmarked
class ClassCheckTest {
  record Sku(@JsonValue String code) {
    @JsonCreator
    Sku {}
  }

  enum Level {
    @JsonProperty("low")
    LOW,
    @JsonProperty("high")
    HIGH
  }

  enum Code {
    ONE;

    @JsonValue
    int number() {
      return 1;
    }
  }

  record Audit(String by) {}

  @NullMarked
  record Sound(
      @JsonProperty("order_id") UUID id,
      Sku sku,
      Level level,
      Code code,
      Optional<String> note,
      OptionalInt count,
      @Nullable Double humidity,
      double whole,
      BigDecimal exact,
      Map<String, Integer> stock,
      Set<URI> links,
      Instant at,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long serial,
      JsonNode raw,
      Object any,
      @Nullable Sound parent,
      List<? extends Audit> audits,
      @JsonUnwrapped Audit audit) {
    @JsonIgnore
    public boolean isEmpty() {
      return false;
    }
  }

  @Test
  void aReasonableRecordRaisesNoAlarm() {
    assertAgrees(Sound.class, """
        {'type':'object','required':['order_id','sku','level','code','whole','exact','stock','links','at','serial','raw','any','audits','by'],
         'properties':{'order_id':{'type':'string','format':'uuid'},'sku':{'type':'string'},'level':{'enum':['low','high']},
          'code':{'enum':[1]},'note':{'type':['string','null']},'count':{'type':'integer'},
          'humidity':{'anyOf':[{'type':'number'},{'type':'null'}]},'whole':{'type':'number'},'exact':{'type':'integer'},
          'stock':{'type':'object','additionalProperties':{'type':'integer'}},'links':{'type':'array','items':{'type':'string'}},
          'at':{'type':'string','format':'date-time'},'serial':{'type':'string'},'raw':{'type':['object','null']},'any':{},
          'parent':{'$ref':'#'},'audits':{'type':'array','items':{'properties':{'by':{'type':'string'}}}},'by':{'type':'string'}}}""");
  }

  @NullMarked
  static class Bean {
    private int retries = 3;
    private final List<String> tags = new ArrayList<>();
    private byte @Nullable [] data;
    public long @Nullable [] samples;

    public int getRetries() {
      return retries;
    }

    public void setRetries(int retries) {
      this.retries = retries;
    }

    public List<String> getTags() {
      return tags;
    }

    public byte @Nullable [] getData() {
      return data;
    }

    public void setData(byte @Nullable [] data) {
      this.data = data;
    }

    @JsonAnyGetter
    public Map<String, Object> others() {
      return Map.of("source", "here");
    }
  }

  @Test
  void aReasonableBeanRaisesNoAlarm() {
    assertAgrees(Bean.class, """
        {'required':['source'],'properties':{'retries':{'type':'integer'},'tags':{'type':'array'},'data':{'type':'string'},
         'samples':{'type':'array','items':{'type':'integer'}}}}""");
  }

  @NullMarked
  record Wrong(
      String loaction,
      int temperature,
      double humidity,
      String note,
      Level level,
      LocalDateTime at,
      List<Audit> audits) {}

  private static final String READING = """
      {'type':'object','required':['location','temperature','level','at','audits'],'properties':{'location':{'type':'string'},
       'temperature':{'type':'number'},'humidity':{'type':'number'},'note':{'type':['string','null']},'unused':{},
       'level':{'enum':['low','medium']},'at':{'type':'string','format':'date-time'},
       'audits':{'type':'array','items':{'type':'object','properties':{'by':{'type':'integer'}}}}}}""";

  @Test
  void aWriterHearsOfEveryDisagreement() {
    assertThat(Binding.of(Wrong.class, schema(READING)).problemsAsWriter())
        .containsExactly(
            "Wrong.loaction ($.loaction): the schema has no such property; did you mean 'location'?",
            "Wrong.level ($.level): the enum Level has \"high\", which the schema does not allow",
            "Wrong.at ($.at): LocalDateTime does not have the format date-time; use Instant or OffsetDateTime",
            "Audit.by ($.audits[*].by): String is string in JSON, but the schema says integer",
            "Wrong ($.location): the schema requires this property, and no field writes it; did you mean 'loaction'?");
  }

  @Test
  void aReaderHearsOfEveryDisagreement() {
    assertThat(Binding.of(Wrong.class, schema(READING)).problemsAsReader())
        .containsExactly(
            "Wrong.loaction ($.loaction): the schema has no such property; did you mean 'location'?",
            "Wrong.temperature ($.temperature): int is integer in JSON, but the schema says number",
            "Wrong.humidity ($.humidity): the property may be absent, which double cannot hold; use its boxed type or an Optional",
            "Wrong.note ($.note): the property may be null, but the field is not @Nullable",
            "Wrong.level ($.level): the schema allows \"medium\", which the enum Level lacks",
            "Wrong.at ($.at): LocalDateTime does not have the format date-time; use Instant or OffsetDateTime",
            "Audit.by ($.audits[*].by): String is string in JSON, but the schema says integer");
  }

  record Partial(@JsonAlias("location") String place) {}

  @Test
  void aReaderMayLeavePropertiesOutAndUseAliases() {
    assertThat(Binding.of(Partial.class, schema(READING)).problemsAsReader()).isEmpty();
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  sealed interface Figure {}

  @JsonTypeName("circle")
  record Circle(double size) implements Figure {}

  @JsonTypeName("text")
  record Text(String size) implements Figure {}

  @Test
  void eachSubtypeIsCheckedAgainstItsOwnBranch() {
    String union = """
        {'oneOf':[{'type':'object','required':['kind','size'],'properties':{'kind':{'const':'circle'},'size':{'type':'number'}}},
                  {'type':'object','required':['kind'],'properties':{'kind':{'const':'%s'},'size':{'type':'string'}}}]}""";
    assertAgrees(Figure.class, union.formatted("text"));
    assertThat(Binding.of(Circle.class, schema(union.formatted("text"))).problemsAsWriter())
        .isEmpty();
    Binding<Figure> binding = Binding.of(Figure.class, schema(union.formatted("txt")));
    assertThat(binding.problemsAsWriter())
        .containsExactly(
            "Figure ($.kind): Text is named 'text', which the schema does not allow; did you mean 'txt'?");
    assertThat(binding.problemsAsReader())
        .containsExactly(
            "Figure ($.kind): the schema allows 'txt', which names no subtype of Figure; did you mean 'text'?");
  }

  record Change<T>(T after) {}

  @Test
  <T> void aReaderMustSayWhatClassToCreate() {
    ContractSchema schema =
        schema("{'properties':{'after':{'properties':{'by':{'type':'string'}}}}}");
    for (Type vague : List.of(
        Change.class,
        new TypeReference<Change<?>>() {}.getType(),
        new TypeReference<Change<T>>() {}.getType())) {
      assertThat(Binding.of(vague, schema).problemsAsReader()).as("%s", vague).hasSize(1);
      assertThat(Binding.of(vague, schema).problemsAsWriter()).isEmpty();
    }
    assertThat(Binding.of(new TypeReference<Change<? extends Audit>>() {}.getType(), schema)
            .problemsAsReader())
        .isEmpty();
    assertThat(Binding.of(new TypeReference<Change<Partial>>() {}.getType(), schema)
            .problemsAsReader())
        .singleElement()
        .asString()
        .startsWith("Partial.place ($.after.place)");
  }

  interface Vague {}

  static class TwoWays {
    TwoWays(String a, String b) {}

    TwoWays(String a, String b, String c) {}
  }

  @Test
  void aTypeThatCannotBeCreatedIsReported() {
    assertThat(Binding.of(Vague.class, schema("{}")).problemsAsReader())
        .singleElement()
        .asString()
        .contains("is abstract");
    assertThat(Binding.of(TwoWays.class, schema("{}")).problemsAsReader())
        .singleElement()
        .asString()
        .contains("no constructor");
  }

  private static void assertAgrees(Class<?> type, String schema) {
    assertThat(Binding.of(type, schema(schema)).problemsAsWriter()).isEmpty();
    assertThat(Binding.of(type, schema(schema)).problemsAsReader()).isEmpty();
  }
}
