package dev.tidings.benchmarks.ours;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.tck.rig.ChildJvm;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The annotated classes of a work. They are written and compiled here, since there may be hundreds
 * of groups or handlers.
 */
final class Classes {
  private static final String SERVICE = """
      package service;

      import dev.tidings.*;
      import dev.tidings.benchmarks.work.*;
      import java.util.List;
      import java.util.concurrent.CompletableFuture;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class Service {
        @Publisher
        public interface Events extends dev.tidings.benchmarks.ours.Sending<%1$s> {
          @Publish(topic = "%2$s") void send(%1$s payload);
          @Publish(topic = "%2$s") CompletableFuture<Receipt> sendAsync(%1$s payload);
          @Publish(topic = "%2$s") void sendAll(List<%1$s> payloads);
        }
        %3$s
      }
      """;

  private static final String SUBSCRIBER = """
        @org.springframework.stereotype.Component
        @Subscriber(%s)
        public record Group%d(Flow flow) {
          %s
        }
      """;

  private static final String HANDLER = """
          @Subscribe(topic = "%s", where = "%s") void on%d(%s payload) { flow.handle(%d, payload); }
      """;

  private static final String UPCASTER = """
          @Upcast Survey.Next upcast(Survey old) { return new Survey.Next(old.seq(), old.site(), old.samples()); }
      """;

  final Class<?> service;

  private final Setup setup;
  private final Work work;

  Classes(Setup setup) throws IOException, ClassNotFoundException {
    this.setup = setup;
    work = setup.work();
    // A new one each time, or Spring's scan would find the classes of an earlier run.
    Path folder =
        Files.createTempDirectory(Files.createDirectories(Build.scratch(setup.channel())), "");
    Path source = Files.writeString(
        folder.resolve("Service.java"),
        SERVICE.formatted(
            work.cargo().kind().type().getName(),
            topic("{site}"),
            each(work.groups(), this::subscriber)));
    // In this JVM, the compiler would keep the JIT busy with its own code.
    Build.run(ChildJvm.tool("javac"), "-proc:none", "-d", folder.toString(), source.toString());
    service = new URLClassLoader(new URL[] {folder.toUri().toURL()}).loadClass("service.Service");
  }

  private String topic(String site) {
    return work.handlers() > 1 ? WithTidings.CHANNEL + "." + site : RawCodec.TOPIC;
  }

  private String subscriber(int group) {
    boolean upcast = work.twist() == Work.Twist.UPCAST;
    String kind = work.twist() == Work.Twist.BROADCAST
        ? "broadcast = true"
        : "group = \"" + setup.group(group) + "\", ordered = "
            + (work.twist() == Work.Twist.ORDERED);
    String handlers = each(
        work.handlers(),
        i -> HANDLER.formatted(
            topic("s" + i),
            work.twist() == Work.Twist.FILTER ? WithTidings.FILTER : "",
            i,
            upcast ? "Survey.Next" : work.cargo().kind().type().getName(),
            group));
    return SUBSCRIBER.formatted(kind, group, handlers + (upcast ? UPCASTER : ""));
  }

  private static String each(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining());
  }

  @SuppressWarnings("unchecked") // It is only given payloads of the work's kind.
  Class<Sending<Object>> publisher() throws ClassNotFoundException {
    return (Class<Sending<Object>>) nested("Events");
  }

  Object[] subscribers(Flow flow) throws ReflectiveOperationException {
    Object[] all = new Object[work.groups()];
    for (int i = 0; i < all.length; i++) {
      all[i] = nested("Group" + i).getConstructor(Flow.class).newInstance(flow);
    }
    return all;
  }

  private Class<?> nested(String name) throws ClassNotFoundException {
    return service.getClassLoader().loadClass(service.getName() + "$" + name);
  }
}
