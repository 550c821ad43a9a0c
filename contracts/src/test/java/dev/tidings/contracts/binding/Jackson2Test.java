package dev.tidings.contracts.binding;

import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.NullSerializer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class Jackson2Test {
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonSerialize(using = NullSerializer.class)
  @interface Masked {}

  record Direct(@JsonSerialize(using = NullSerializer.class) String card) {}

  record Bundled(@Masked String card) {}

  @JsonSerialize(using = NullSerializer.class)
  interface Secret {}

  record Card(String number) implements Secret {}

  record Inherited(List<Card> cards) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  record Named(@Nullable String cardNumber) {}

  record Both(
      @JsonSerialize(using = NullSerializer.class)
      @tools.jackson.databind.annotation.JsonSerialize(
          using = tools.jackson.databind.ser.std.NullSerializer.class)
      String card) {}

  private static Binding<?> binding(Class<?> type) {
    return Binding.of(type, schema("{}"));
  }

  @Test
  void aSerializerThatWouldNotRunIsRefusedWhereverItIsNamed() {
    for (Class<?> type : List.of(Direct.class, Bundled.class, Inherited.class)) {
      assertThat(binding(type).problemsAsWriter())
          .singleElement()
          .asString()
          .endsWith(
              "@JsonSerialize is Jackson 2's, and would be ignored; use tools.jackson.databind.annotation.JsonSerialize");
      assertThat(binding(type).problemsAsReader()).noneMatch(text -> text.contains("Jackson 2"));
    }
  }

  @Test
  void namingCountsInBothDirections() {
    assertThat(binding(Named.class).problemsAsWriter())
        .singleElement()
        .asString()
        .contains("@JsonNaming");
    assertThat(binding(Named.class).problemsAsReader())
        .singleElement()
        .asString()
        .contains("@JsonNaming");
  }

  @Test
  void aClassMayServeBothVersions() {
    assertThat(binding(Both.class).problemsAsWriter()).isEmpty();
  }
}
