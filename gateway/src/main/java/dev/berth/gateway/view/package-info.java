/** The results topic, laid out on disk for the API's questions. It holds no truth, and can be rebuilt at any time. */
@NullMarked
package dev.berth.gateway.view;

import org.jspecify.annotations.NullMarked;
