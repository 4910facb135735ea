/** A typed client for Berth's HTTP API. It needs only the JDK and {@code berth-schemas}. */
@NullMarked
package dev.berth.cli.client;

import org.jspecify.annotations.NullMarked;
