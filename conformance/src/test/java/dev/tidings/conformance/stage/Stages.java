package dev.tidings.conformance.stage;

import dev.tidings.conformance.rig.BrokerKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Gives each run of an {@link OnBothBrokers} test its stage, and clears it afterwards. */
final class Stages implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Arrays.stream(BrokerKind.values()).map(kind -> new Run(new Stage(kind)));
  }

  private record Run(Stage stage)
      implements TestTemplateInvocationContext, ParameterResolver, AfterEachCallback {
    @Override
    public String getDisplayName(int index) {
      return stage.kind().toString();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Stage.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return stage;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
      stage.close();
    }
  }
}
