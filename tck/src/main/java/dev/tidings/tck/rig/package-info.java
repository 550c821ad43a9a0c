/** Child processes, loopback ports and a proxy that breaks connections. It does not use Tidings. */
@NullMarked
package dev.tidings.tck.rig;

import org.jspecify.annotations.NullMarked;
