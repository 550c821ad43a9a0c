package dev.tidings.contracts.binding;

import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Shape;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;

/**
 * Converts between a Java type and the messages of one contract version, and says where the two
 * disagree. Threads may share it.
 */
public final class Binding<T> {

  private final Type declared;
  private final JavaType type;
  private final Shape shape;
  private final ObjectReader reader;
  private final ContractSchema schema;
  private final ObjectWriter writer;
  private final RequiredNulls requiredNulls;

  private Binding(Type declared, ContractSchema schema) {
    this.declared = declared;
    this.schema = schema;
    this.type = Mapper.INSTANCE.constructType(declared);
    this.shape = schema.shape();
    this.reader = Mapper.INSTANCE.readerFor(type);
    // Told of a base type, Jackson would write that type's properties alone.
    Forms forms = Forms.forWriting();
    boolean isExact =
        type.isFinal() || (type.hasGenericTypes() && !(forms.of(type) instanceof Form.Choice));
    this.writer = isExact ? Mapper.INSTANCE.writerFor(type) : Mapper.INSTANCE.writer();
    this.requiredNulls = RequiredNulls.plan(forms, type, shape);
  }

  /**
   * Plans the conversions. A type that disagrees with the schema is not refused here: ask for its
   * problems.
   */
  public static <T> Binding<T> of(Type type, ContractSchema schema) {
    return new Binding<>(type, schema);
  }

  /** Each way in which objects of the type would break the contract when published. */
  public List<String> problemsAsWriter() {
    return ClassCheck.asWriter(type, shape);
  }

  /**
   * Each way in which a valid message would not fit the type. A reader may leave properties out.
   */
  public List<String> problemsAsReader() {
    return ClassCheck.asReader(declared, type, shape);
  }

  /**
   * The object as a tree, not yet validated. A null field is left out, unless the schema requires
   * it and allows null.
   *
   * @throws BindingException if a getter throws, or the object contains itself
   */
  public JsonNode toTree(T value) {
    JsonNode tree;
    try {
      tree = writer.valueToTree(value);
    } catch (JacksonException e) {
      throw BindingException.of(e, schema.sensitive());
    } catch (StackOverflowError e) {
      throw new BindingException("$", "the object contains itself, or is nested too deeply");
    }
    requiredNulls.addTo(tree);
    return tree;
  }

  /**
   * The tree as an object. Properties that the type lacks are ignored, and no value is converted to
   * another kind.
   *
   * @throws BindingException if a value does not fit its field
   */
  public T fromTree(JsonNode tree) {
    T value;
    try {
      value = reader.readValue(tree);
    } catch (JacksonException e) {
      throw BindingException.of(e, schema.sensitive());
    }
    if (value == null) {
      throw new BindingException("$", "null is not a " + type.getRawClass().getSimpleName());
    }
    return value;
  }

  /**
   * The JSON names of the top-level properties whose record component, field or getter has an
   * annotation.
   */
  public List<String> propertiesAnnotatedWith(Class<? extends Annotation> annotation) {
    Forms forms = Forms.forWriting();
    Form form = forms.of(type);
    List<Form.Bean> beans = form instanceof Form.Choice choice
        ? List.copyOf(choice.subtypes().values())
        : form instanceof Form.Bean bean ? List.of(bean) : List.of();
    return Stream.concat(
            beans.stream(),
            Forms.forReading().of(type) instanceof Form.Bean bean
                ? Stream.of(bean)
                : Stream.empty())
        .flatMap(each -> each.properties().stream())
        .filter(property -> property.isAnnotated(annotation))
        .map(Property::name)
        .distinct()
        .toList();
  }
}
