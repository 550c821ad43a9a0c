/** Each primitive of the SPI, called directly and held to its Javadoc. */
@NullMarked
package dev.tidings.tck.spi;

import org.jspecify.annotations.NullMarked;
