/** The HTTP API. Everything here runs on one event loop, unless it says otherwise. */
@NullMarked
package dev.berth.gateway.http;

import org.jspecify.annotations.NullMarked;
