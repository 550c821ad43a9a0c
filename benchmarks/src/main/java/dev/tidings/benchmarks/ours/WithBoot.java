package dev.tidings.benchmarks.ours;

import dev.tidings.benchmarks.work.Setup;
import dev.tidings.spring.TidingsCustomizer;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;

/** The same classes as the beans of a Spring Boot application. */
public final class WithBoot extends WithTidings {
  private final ConfigurableApplicationContext application;
  private final Sending<Object> sending;

  /** Starts the application. */
  public WithBoot(Setup setup) throws Exception {
    super(setup);
    Classes classes = new Classes(setup);
    application = new SpringApplicationBuilder(classes.service)
        .resourceLoader(new DefaultResourceLoader(classes.service.getClassLoader()))
        .bannerMode(Banner.Mode.OFF)
        .initializers(context -> {
          context.getBeanFactory().registerSingleton("flow", this);
          context.getBeanFactory().registerSingleton("settings", (TidingsCustomizer)
              this::configure);
        })
        .run();
    sending = application.getBean(classes.publisher());
  }

  @Override
  Sending<Object> sending() {
    return sending;
  }

  @Override
  void close() {
    application.close();
  }
}
