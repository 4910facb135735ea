/** The operator's rules, in CEL, for every machine that is about to be created or changed. */
@NullMarked
package dev.berth.worker.decider.policy;

import org.jspecify.annotations.NullMarked;
