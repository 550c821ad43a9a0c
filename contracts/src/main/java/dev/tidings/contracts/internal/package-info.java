/** What the validator and the compatibility check share. It is not part of the API. */
@NullMarked
package dev.tidings.contracts.internal;

import org.jspecify.annotations.NullMarked;
