/** Reads the results topic into the view, and publishes the summaries that come of it. */
@NullMarked
package dev.berth.gateway.feed;

import org.jspecify.annotations.NullMarked;
