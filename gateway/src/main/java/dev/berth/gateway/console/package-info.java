/** Serves the web console, whose pages are this package's resources. They call the HTTP API as any client does. */
@NullMarked
package dev.berth.gateway.console;

import org.jspecify.annotations.NullMarked;
