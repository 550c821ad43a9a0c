/** Content filters in JMS selector syntax, checked against a schema and evaluated on JSON. */
@NullMarked
package dev.tidings.internal.filter;

import org.jspecify.annotations.NullMarked;
