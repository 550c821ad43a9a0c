/** What a module offers to the goals: its contracts, its classes and its dependencies. */
@NullMarked
package dev.tidings.maven.project;

import org.jspecify.annotations.NullMarked;
