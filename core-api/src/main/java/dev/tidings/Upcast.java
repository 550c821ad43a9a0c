package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that takes a {@link Contract} class and returns the class of a later major version
 * of that contract. Handlers of the later version then receive the earlier one too. Upcasters
 * chain, serve every handler of the bus once they are passed to {@link Tidings#subscribe}, and have
 * their results validated.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Upcast {}
