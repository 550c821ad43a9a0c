package dev.tidings.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.tidings.Extension;
import dev.tidings.Health;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.integration.Inbox;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.micrometer.TidingsMetrics;
import dev.tidings.micrometer.TidingsTracing;
import dev.tidings.spring.forgot.Forgetful;
import dev.tidings.spring.post.Post;
import dev.tidings.spring.stored.Stored;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

class SubscribersTest extends Contexts {
  /** What happened, in order. */
  static final class Diary extends CopyOnWriteArrayList<String> {}

  private final Diary diary = new Diary();

  @Override
  ApplicationContextRunner with(Class<?>... beans) {
    return super.with(beans).withBean(Diary.class, () -> diary);
  }

  private static void publish(Tidings bus, String text) {
    bus.topic("news", String.class).publish(text);
  }

  private void awaitDiary(String... entries) {
    await().atMost(30, SECONDS).untilAsserted(() -> assertThat(diary).containsExactly(entries));
  }

  record Eager(Tidings bus, Diary diary) implements SmartInitializingSingleton {
    @PostConstruct
    void announce() {
      publish(bus, "early");
    }

    @Override
    public void afterSingletonsInstantiated() {
      diary.add("ready with " + bus.health().subscriptions().size() + " subscriptions");
    }
  }

  @Subscriber(group = "archive")
  record Archive(Eager createdFirst, Diary diary) {
    @Subscribe(topic = "news")
    void on(String text) {
      diary.add("archived " + text);
    }
  }

  @Subscriber(group = "archive")
  record Index(Diary diary) {
    @Subscribe(topic = "news")
    void on(String text) {
      diary.add("indexed " + text);
    }
  }

  @Test
  void whatIsPublishedDuringStartUpWaitsForTheWholeGroup() {
    with(Eager.class, Archive.class, Index.class)
        .run(
            context -> awaitDiary("ready with 0 subscriptions", "archived early", "indexed early"));
  }

  record Database(Diary diary) {
    @PreDestroy
    void disconnect() {
      diary.add("database closed");
    }
  }

  @Subscriber(group = "slow")
  record Slow(Tidings bus, Database database, Diary diary) {
    @Subscribe(topic = "news")
    void on(String text) {
      diary.add("began");
      await()
          .atMost(30, SECONDS)
          .until(() -> bus.health().subscriptions().stream()
              .allMatch(part -> part.state() == Health.State.PAUSED));
      bus.topic("receipts", String.class).publish(text);
      diary.add("finished");
    }
  }

  record Watcher(Database database, Diary diary) implements Extension {
    @Override
    public void stop() {
      diary.add("extension stopped");
    }
  }

  @Test
  void handlersAndExtensionsFinishBeforeWhatTheyUseIsClosed() {
    with(Slow.class, Watcher.class, Database.class).run(context -> {
      publish(context.getBean(Tidings.class), "last");
      awaitDiary("began");
    });

    assertThat(diary).containsExactly("began", "finished", "extension stopped", "database closed");
  }

  @EnableTransactionManagement
  static class Transactions {
    @Bean
    AbstractPlatformTransactionManager manager(Diary diary) {
      return new AbstractPlatformTransactionManager() {
        @Override
        protected Object doGetTransaction() {
          return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
          diary.add("begin");
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
          diary.add("commit");
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {
          diary.add("rollback");
        }
      };
    }
  }

  /** Its interface would get it a JDK proxy. */
  @Subscriber(group = "ledger")
  static class Ledger implements Consumer<String> {
    private final Diary diary;

    Ledger(Diary diary) {
      this.diary = diary;
    }

    @Transactional
    @Subscribe(topic = "news")
    void on(String text) {
      accept(text);
    }

    @Override
    public void accept(String text) {
      diary.add(text);
      if (!diary.contains("rollback")) {
        throw new IllegalStateException("deadlock");
      }
    }
  }

  @Test
  void eachAttemptOfATransactionalHandlerHasItsTransaction() {
    with(Transactions.class, Ledger.class)
        .withPropertyValues("tidings.retry.delays=1ms")
        .run(context -> {
          publish(context.getBean(Tidings.class), "entry");
          awaitDiary("begin", "entry", "rollback", "begin", "entry", "commit");
        });
  }

  @Subscriber(group = "hidden")
  @Transactional
  @SuppressWarnings({"unused", "EffectivelyPrivate"})
  static class Unreachable {
    @Subscribe(topic = "news")
    private void first(String text) {}

    @Subscribe(topic = "news")
    public final void second(String text) {}

    @Subscribe(topic = "news")
    public static void third(String text) {}

    @Subscribe(topic = "news")
    public void fine(String text) {}
  }

  @Test
  void aHandlerThatWouldBypassItsProxyIsRefused() {
    with(Transactions.class, Unreachable.class)
        .run(context -> assertThat(analysis(context))
            .contains(
                "Unreachable.first(String): it is private, so it would bypass the proxy",
                "Unreachable.second(String): it is final",
                "Unreachable.third(String): it is static")
            .doesNotContain("fine"));
  }

  static class InterfaceProxies implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      return bean instanceof Ledger ? new ProxyFactory(bean).getProxy() : bean;
    }
  }

  @Test
  void aProxyThatHidesTheHandlersIsRefused() {
    with(InterfaceProxies.class, Ledger.class)
        .run(context -> assertThat(analysis(context)).contains("hides the handlers of Ledger"));
  }

  static class Vague {
    @Bean
    Consumer<String> ledger(Diary diary, Tidings createdFirst) {
      return new Ledger(diary);
    }
  }

  @Test
  void aSubscriberThatCannotBeDeclaredInTimeIsRefused() {
    with(Vague.class)
        .run(context ->
            assertThat(analysis(context)).contains("let its @Bean method return Ledger"));
  }

  static class Unmarked {
    @Subscribe(topic = "news")
    void on(String text) {}
  }

  @Async
  @Subscriber(group = "hasty")
  static class Hasty {
    @Subscribe(topic = "news")
    void on(String text) {}
  }

  @Test
  void mistakesInBeansAndSettingsAreReportedTogether() {
    with(Unmarked.class, Hasty.class)
        .withPropertyValues("tidings.publish.timeout=soon")
        .run(context -> assertThat(analysis(context))
            .startsWith("Tidings cannot start:")
            .contains(
                "- Unmarked: it needs @Subscriber",
                "- Hasty.on(String): an @Async handler must return a CompletionStage",
                "'soon' is not a duration"));
  }

  @AutoConfigurationPackage(basePackageClasses = {Post.class, Forgetful.class})
  static class Packages {}

  @Test
  void publishersAreFoundAndAForgottenSubscriberIsPointedOut() {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    ((Logger) LoggerFactory.getLogger(PublisherScan.class)).addAppender(log);

    with(Packages.class).run(context -> {
      CompletableFuture<Post.Billed> bill = new CompletableFuture<>();
      context.getBean(Tidings.class).topic("parcel.#", Post.Billed.class).listen(bill::complete);
      context.getBean(Post.Bills.class).issue(new Post.Billed("a", 1));

      assertThat(bill.get(30, SECONDS)).isEqualTo(new Post.Billed("a", 1));
    });
    assertThat(List.copyOf(log.list))
        .extracting(ILoggingEvent::getFormattedMessage)
        .anyMatch(line -> line.contains("Forgetful has @Subscriber but is not a bean"))
        .noneMatch(line -> line.contains("Billing"));
  }

  static class OwnPublisher {
    @Bean
    Post.Bills bills(Tidings bus) {
      return bus.publisher(Post.Bills.class);
    }
  }

  @Test
  void aPublisherThatTheApplicationDefinesIsLeftAlone() {
    with(Packages.class, OwnPublisher.class)
        .run(
            context -> assertThat(context).getBeanNames(Post.Bills.class).containsExactly("bills"));
  }

  @Test
  void tracingNeedsATracerAndTheOutboxAndInboxNeedAUser() {
    with(Index.class)
        .withBean(Tracer.class, () -> Tracer.NOOP)
        .withBean(Propagator.class, () -> Propagator.NOOP)
        .run(context -> assertThat(context)
            .hasSingleBean(TidingsTracing.class)
            .doesNotHaveBean(TidingsMetrics.class)
            .doesNotHaveBean(JdbcOutbox.class)
            .doesNotHaveBean(JdbcInbox.class));
  }

  @AutoConfigurationPackage(basePackageClasses = Stored.class)
  static class StoredPackage {}

  @Test
  void aScannedPublisherBringsTheOutboxWhichNeedsADatabase() {
    with(StoredPackage.class)
        .run(context -> assertThat(context)
            .getFailure()
            .hasMessageContainingAll("tidingsOutbox", "javax.sql.DataSource"));
  }

  @Subscriber(group = "apart", inbox = true)
  @Transactional(isolation = Isolation.SERIALIZABLE)
  static class Apart {
    @Subscribe(topic = "news")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void first(String text) {}

    @Subscribe(topic = "news")
    void second(String text) {}

    @Subscribe(topic = "news")
    @Transactional
    void fine(String text) {}
  }

  static final class ForgetfulInbox implements Inbox {
    @Override
    public void handleOnce(HandlerCall call, boolean again, Invocation handler) throws Throwable {
      handler.proceed();
    }

    @Override
    public Set<String> handlers(String group, String channel) {
      return Set.of();
    }

    @Override
    public void register(String group, String channel, Set<String> handlers) {}
  }

  @Test
  void anInboxHandlerCannotHaveATransactionOfItsOwn() {
    with(Transactions.class, Apart.class)
        .withBean(Inbox.class, ForgetfulInbox::new)
        .run(context -> assertThat(analysis(context))
            .contains(
                "Apart.first(String): @Transactional with REQUIRES_NEW",
                "Apart.second(String): the isolation")
            .doesNotContain("fine"));
  }

  @Subscriber(group = "once", inbox = true)
  record Once() {
    @Subscribe(topic = "news")
    void on(String text) {}
  }

  @Test
  void anInboxWithoutItsLibraryIsExplained() {
    with(Once.class)
        .withClassLoader(new FilteredClassLoader("dev.tidings.jdbc"))
        .run(context -> assertThat(analysis(context)).contains("tidings-jdbc"));
  }

  @Subscriber(group = "${app.group}")
  record Regional(Diary diary) {
    @Subscribe(topic = "news", where = "$payload = '${app.home-region}'")
    void on(String text) {
      diary.add(text);
    }
  }

  @Test
  void placeholdersComeFromSpringsEnvironment() {
    with(Regional.class)
        .withPropertyValues("app.group=g", "app.home-region=${app.zone:EU}")
        .run(context -> {
          publish(context.getBean(Tidings.class), "US");
          publish(context.getBean(Tidings.class), "EU");
          awaitDiary("EU");
        });
    with(Regional.class)
        .withPropertyValues("app.group=g")
        .run(context -> assertThat(analysis(context)).contains("${app.home-region}"));
  }
}
