/** Reads bundles and places their units. Start at {@link dev.berth.worker.decider.bundle.BundleReader}. */
@NullMarked
package dev.berth.worker.decider.bundle;

import org.jspecify.annotations.NullMarked;
