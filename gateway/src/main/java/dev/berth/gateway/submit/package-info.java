/** Sends requests to the deciders, and follows each to its end. Everything here runs on the gateway's event loop. */
@NullMarked
package dev.berth.gateway.submit;

import org.jspecify.annotations.NullMarked;
