package dev.tidings.spring;

import dev.tidings.Publisher;
import dev.tidings.Subscriber;
import dev.tidings.integration.Inbox;
import dev.tidings.integration.Outbox;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.SpringTransactions;
import java.lang.annotation.Annotation;
import java.util.Objects;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.transaction.PlatformTransactionManager;

/** The outbox and the inbox, each only where a bean asks for it, since each needs a table. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({JdbcOutbox.class, PlatformTransactionManager.class})
final class JdbcConfiguration {
  @Bean
  @Conditional(OutboxIsUsed.class)
  @ConditionalOnMissingBean(Outbox.class)
  @DependsOnDatabaseInitialization
  JdbcOutbox tidingsOutbox(DataSource database, PlatformTransactionManager transactions) {
    return new JdbcOutbox(SpringTransactions.of(database, transactions));
  }

  @Bean
  @Conditional(InboxIsUsed.class)
  @ConditionalOnMissingBean(Inbox.class)
  @DependsOnDatabaseInitialization
  JdbcInbox tidingsInbox(DataSource database, PlatformTransactionManager transactions) {
    return new JdbcInbox(SpringTransactions.of(database, transactions));
  }

  static final class OutboxIsUsed implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return anyBean(context, Publisher.class, Publisher::outbox);
    }
  }

  static final class InboxIsUsed implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return anyBean(context, Subscriber.class, Subscriber::inbox);
    }
  }

  private static <A extends Annotation> boolean anyBean(
      ConditionContext context, Class<A> annotation, Predicate<A> test) {
    return BeanTypes.of(Objects.requireNonNull(context.getBeanFactory())).values().stream()
        .map(type -> type.getAnnotation(annotation))
        .filter(Objects::nonNull)
        .anyMatch(test);
  }
}
