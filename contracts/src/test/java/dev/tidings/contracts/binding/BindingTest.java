package dev.tidings.contracts.binding;

import static dev.tidings.contracts.Schemas.json;
import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Json;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

class BindingTest {
  private static final ContractSchema ANY = schema("{}");

  record Times(
      Instant at,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      LocalDate day,
      LocalDateTime local,
      OffsetTime time,
      Duration span) {}

  @Test
  void timesAreIsoTextWithNanosecondsAndOffsets() {
    var times = new Times(
        Instant.parse("2026-03-01T09:15:00.123456789Z"),
        OffsetDateTime.parse("2026-03-01T09:15+05:30"),
        ZonedDateTime.parse("2026-03-01T09:15-03:00"),
        LocalDate.of(2026, 3, 1),
        LocalDateTime.parse("2026-03-01T09:15"),
        OffsetTime.parse("09:15+01:00"),
        Duration.ofMinutes(90));
    assertThat(roundTrip(Times.class, times)).isEqualTo(json("""
        {'at':'2026-03-01T09:15:00.123456789Z','offset':'2026-03-01T09:15:00+05:30','zoned':'2026-03-01T09:15:00-03:00',
         'day':'2026-03-01','local':'2026-03-01T09:15:00','time':'09:15:00+01:00','span':'PT1H30M'}"""));
  }

  record Custom(@JsonFormat(pattern = "dd.MM.yyyy") LocalDate day) {}

  @Test
  void aFieldMayChooseItsOwnFormat() {
    assertThat(roundTrip(Custom.class, new Custom(LocalDate.of(2026, 3, 1))))
        .isEqualTo(json("{'day':'01.03.2026'}"));
  }

  record Values(
      BigDecimal price,
      long big,
      float ratio,
      UUID id,
      URI link,
      Set<String> tags,
      Optional<String> note,
      Map<String, Object> extra) {}

  @Test
  void valuesKeepTheirDigitsAndOrder() {
    var values = new Values(
        new BigDecimal("10.50"),
        Long.MAX_VALUE,
        0.1f,
        new UUID(1, 2),
        URI.create("urn:a"),
        new LinkedHashSet<>(List.of("z", "a")),
        Optional.empty(),
        Map.of("n", new BigDecimal("1.10")));
    assertThat(roundTrip(Values.class, values).toString().replace('"', '\''))
        .isEqualTo(
            "{'price':10.50,'big':9223372036854775807,'ratio':0.1,'id':'00000000-0000-0001-0000-000000000002','link':'urn:a','tags':['z','a'],'extra':{'n':1.10}}");
  }

  static class Blob {
    public byte[] data;
    public int[] counts;
    public UUID id;
  }

  @Test
  void bytesAndIdsAreStringsInTheTree() {
    Binding<Blob> binding = Binding.of(Blob.class, ANY);
    Blob blob = binding.fromTree(
        json("{'data':'AQID','counts':[1.0,2],'id':'00000000-0000-0001-0000-000000000002'}"));
    assertThat(blob.data).containsExactly(1, 2, 3);
    assertThat(binding.toTree(blob))
        .isEqualTo(
            json("{'data':'AQID','counts':[1,2],'id':'00000000-0000-0001-0000-000000000002'}"));
  }

  record Link(
      String label,
      String note,
      Link next,
      List<Link> more,
      Map<String, String> map,
      List<String> list,
      JsonNode raw) {}

  @Test
  void aNullFieldIsLeftOutUnlessRequiredAtEveryDepth() {
    Binding<Link> binding = Binding.of(Link.class, schema("""
        {'required':['label'],'properties':{'label':{'type':['string','null']},'note':{'type':['string','null']},
         'next':{'$ref':'#'},'more':{'items':{'$ref':'#'}},'map':{},'list':{},'raw':{}}}"""));
    Link empty = new Link(null, null, null, null, null, null, null);
    Link full = new Link(
        "a",
        null,
        empty,
        List.of(empty),
        Collections.singletonMap("k", null),
        Collections.singletonList(null),
        json("{'x':null}"));
    assertThat(binding.toTree(full))
        .isEqualTo(
            json(
                "{'label':'a','next':{'label':null},'more':[{'label':null}],'map':{'k':null},'list':[null],'raw':{'x':null}}"));
    assertThat(binding.fromTree(binding.toTree(full))).isEqualTo(full);
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Card.class, name = "card"),
    @JsonSubTypes.Type(value = Cash.class, name = "cash")
  })
  interface Payment {}

  record Card(int digits, String holder) implements Payment {}

  record Cash(BigDecimal amount, String holder) implements Payment {}

  @Test
  void subtypesGoByNameAndKeepTheirOwnRequiredNulls() {
    Binding<Payment> binding = Binding.of(Payment.class, schema("""
        {'oneOf':[{'required':['kind','holder'],'properties':{'kind':{'const':'card'},'digits':{},'holder':{}}},
                  {'required':['kind'],'properties':{'kind':{'const':'cash'},'amount':{},'holder':{}}}]}"""));
    assertThat(binding.toTree(new Card(4, null)))
        .isEqualTo(json("{'kind':'card','digits':4,'holder':null}"));
    assertThat(binding.toTree(new Cash(null, null))).isEqualTo(json("{'kind':'cash'}"));
    assertThat(binding.fromTree(json("{'amount':1.50,'kind':'cash'}")))
        .isEqualTo(new Cash(new BigDecimal("1.50"), null));
    assertThat(binding.fromTree(json("{'digits':4.0,'kind':'card'}"))).isEqualTo(new Card(4, null));
    assertThatThrownBy(() -> binding.fromTree(json("{'digits':4.5,'kind':'card'}")))
        .hasMessage("$.digits: the number does not fit int");
    assertThatThrownBy(() -> binding.fromTree(json("{'kind':'java.io.File'}")))
        .isInstanceOf(BindingException.class);
  }

  record Change<T>(T after) {}

  record Product(List<Price> prices) {}

  record Price(int cents) {}

  @Test
  void genericTypesGiveRealObjects() {
    Binding<Change<Product>> binding =
        Binding.of(new TypeReference<Change<Product>>() {}.getType(), ANY);
    JsonNode tree = json("{'after':{'prices':[{'cents':5}]}}");
    assertThat(binding.fromTree(tree).after().prices()).containsExactly(new Price(5));
    assertThat(binding.toTree(binding.fromTree(tree))).isEqualTo(tree);
  }

  enum Status {
    NEW;

    @Override
    public String toString() {
      return "a label for people";
    }
  }

  static class Fields {
    public int i;
    public Long l;
    public byte b;
    public double d;
    public float f;
    public boolean flag;
    public BigInteger big;
    public BigDecimal decimal;
    public String s;
    public Status status;
    public LocalDate day;
    public LocalDateTime local;
    public Instant at;
    public UUID id;
    public List<Price> prices;
    public long[] longs;
    public Class<?> type;
    public Map<Class<?>, String> byType;
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      i       | 1.5                    | $.i: the number does not fit int
      i       | 3000000000             | $.i: the number does not fit int
      i       | 1e999999999            | $.i: the number does not fit int
      i       | '1'                    | $.i: only a number fits int
      i       | null                   | $.i: int needs a value
      l       | 9223372036854775808    | $.l:
      b       | 200                    | $.b: the number does not fit byte
      d       | 1e400                  | $.d:
      d       | 1e-400                 | $.d:
      d       | 'NaN'                  | $.d:
      f       | 1e40                   | $.f:
      flag    | 1                      | $.flag:
      flag    | 'true'                 | $.flag:
      flag    | null                   | $.flag:
      big     | 1e999999999            | $.big:
      big     | 1e-999999999           | $.big:
      decimal | '1'                    | $.decimal:
      s       | 1                      | $.s:
      s       | true                   | $.s:
      status  | 'LOST'                 | $.status: the enum Status has no such value
      status  | 0                      | $.status:
      status  | '0'                    | $.status:
      status  | ''                     | $.status:
      day     | '2026-03-01T10:00:00'  | $.day:
      day     | ''                     | $.day:
      local   | '2026-03-01T10:00:00Z' | $.local:
      at      | 1700000000             | $.at:
      id      | ''                     | $.id:
      prices  | [{'cents':1},{'cents':0.5}] | $.prices[1].cents:
      prices  | [{}]                   | $.prices[0]
      longs   | [1,2.5]                | $.longs[1]:
      longs   | [null]                 | $.longs[0]:
      type    | 'java.io.File'         | $.type: a message may not name a Java class
      byType  | {'java.io.File':''}    | $.byType: a message may not name a Java class
      """)
  void aValueThatDoesNotFitIsRefusedWithItsPath(String field, String value, String message) {
    Binding<Fields> binding = Binding.of(Fields.class, ANY);
    assertThatThrownBy(() -> binding.fromTree(json("{'" + field + "':" + value + "}")))
        .isInstanceOf(BindingException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void wholeNumbersFitHoweverWrittenAndUnknownPropertiesAreIgnored() {
    Fields fields = Binding.<Fields>of(Fields.class, ANY)
        .fromTree(json("{'i':1.0,'l':1e3,'big':2.0,'d':7,'s':'','status':'NEW','later':{}}"));
    assertThat(List.of(fields.i, fields.l, fields.big, fields.d, fields.s, fields.status))
        .isEqualTo(List.of(1, 1000L, BigInteger.TWO, 7.0, "", Status.NEW));
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface ByClass {}

  record Named() implements ByClass {}

  @Test
  void noClassIsLoadedByName() {
    assertThat(Binding.of(Named.class, ANY).problemsAsWriter())
        .singleElement()
        .asString()
        .contains("Java class name");
    Binding<ByClass> binding = Binding.of(ByClass.class, ANY);
    assertThat(binding.problemsAsReader()).singleElement().asString().contains("Java class name");
    assertThatThrownBy(() -> binding.fromTree(json("{'@class':'" + Named.class.getName() + "'}")))
        .isInstanceOf(BindingException.class);
  }

  @Test
  void anObjectThatContainsItselfIsRefused() {
    List<Link> more = new ArrayList<>();
    Link link = new Link(null, null, null, more, null, null, null);
    more.add(link);
    assertThatThrownBy(() -> Binding.<Link>of(Link.class, ANY).toTree(link))
        .isInstanceOf(BindingException.class);
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
  @interface Mark {}

  record Marked(@Mark @JsonProperty("order_id") String id, String other) {}

  static class MarkedBean {
    @Mark
    private String region = "";

    public String getRegion() {
      return region;
    }

    @Mark
    public int getShard() {
      return 1;
    }
  }

  @Test
  void annotatedPropertiesAreFoundByTheirJsonNames() {
    assertThat(Binding.of(Marked.class, ANY).propertiesAnnotatedWith(Mark.class))
        .containsExactly("order_id");
    assertThat(Binding.of(MarkedBean.class, ANY).propertiesAnnotatedWith(Mark.class))
        .containsExactlyInAnyOrder("region", "shard");
  }

  private static <T> JsonNode roundTrip(Class<T> type, T value) {
    Binding<T> binding = Binding.of(type, ANY);
    JsonNode wire = Json.parse(Json.write(binding.toTree(value)));
    assertThat(binding.fromTree(wire)).isEqualTo(value);
    return wire;
  }
}
