/** The records of the results topic: everything that the deciders decided, in order. */
@NullMarked
package dev.berth.schemas.result;

import org.jspecify.annotations.NullMarked;
