/**
 * Decides whether one version of a contract can read what another writes. Start at
 * {@link dev.tidings.contracts.compatibility.Compatibility}.
 *
 * <p>The checker looks for a message that the writer may send and the reader refuses. If it shows
 * that there is none, the versions are compatible. It works in three steps:
 *
 * <ol>
 *   <li><b>Normal form.</b> {@code Translator} turns a schema into a {@code Domain}: for each JSON
 *       type, a {@code Formula} over a few {@code Atom}s. {@code Declared} adds that a writer sends
 *       only declared properties. Equal formulas are one object, so what two versions share cancels
 *       without a search.
 *   <li><b>Solving.</b> {@code Solver} looks for a value of the domain "writer and not reader".
 *       {@code Search} chooses among alternatives, and a {@code Theory} for each JSON type builds a
 *       value from the choices, asking the solver in turn for items and properties.
 *   <li><b>Witness.</b> {@code Witness} makes the value small and plausible, the real validators
 *       confirm it, and {@code Explanation} says what changed.
 * </ol>
 *
 * <p>One rule keeps {@code compatible} honest: a step answers "no such value" only with a proof.
 * Where it cannot tell, it answers with a {@code Doubt}, which ends as {@code unknown}.
 */
@NullMarked
package dev.tidings.contracts.compatibility;

import org.jspecify.annotations.NullMarked;
