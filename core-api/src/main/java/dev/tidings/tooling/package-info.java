/**
 * The core's rules, for tools that must agree with a bus without running one: the command line, the
 * Maven plugin, the registry, the test kit and the Spring Boot starter. Applications do not need
 * this package.
 */
@NullMarked
package dev.tidings.tooling;

import org.jspecify.annotations.NullMarked;
