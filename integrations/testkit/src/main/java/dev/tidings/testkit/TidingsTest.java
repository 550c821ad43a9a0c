package dev.tidings.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test of a class a {@link TestBus}, as a parameter of the test or of its
 * {@code @BeforeEach} and {@code @AfterEach} methods.
 *
 * <p>Each test has a broker of its own. Beside {@code @SpringBootTest}, the application's bus runs
 * on a broker of its context's own; the tests that share that context take turns, and each starts
 * with the broker empty.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(JUnitExtension.class)
public @interface TidingsTest {
  /** Settings as {@code key=value}, which override all others. */
  String[] settings() default {};
}
