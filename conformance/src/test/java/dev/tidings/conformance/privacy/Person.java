package dev.tidings.conformance.privacy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tidings.Contract;
import java.time.LocalDate;
import java.util.UUID;

@Contract(name = "privacy.person", version = "1.0")
record Person(
    String name,
    String nationalId,
    Integer age,
    LocalDate born,
    Kind kind,
    UUID account,
    String code,
    Pet pet) {
  enum Kind {
    GUEST
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "species")
  @JsonSubTypes(@JsonSubTypes.Type(value = Cat.class, name = "cat"))
  interface Pet {}

  record Cat() implements Pet {}

  Person {
    if (name.startsWith("refused")) {
      throw new IllegalArgumentException("not a name: " + name);
    }
  }

  static Person of(String name, String nationalId) {
    return new Person(name, nationalId, null, null, null, null, null, null);
  }
}
