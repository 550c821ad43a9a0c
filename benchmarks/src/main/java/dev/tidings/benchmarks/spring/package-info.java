/** Spring AMQP and Spring JMS. */
@NullMarked
package dev.tidings.benchmarks.spring;

import org.jspecify.annotations.NullMarked;
