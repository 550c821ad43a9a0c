/** Runs a bus, its publishers and its subscribers in a Spring Boot application. */
@NullMarked
package dev.tidings.spring;

import org.jspecify.annotations.NullMarked;
