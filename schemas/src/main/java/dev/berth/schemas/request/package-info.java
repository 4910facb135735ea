/** What senders ask for. Directives stay text here, since a fault in one fails its item and not the request. */
@NullMarked
package dev.berth.schemas.request;

import org.jspecify.annotations.NullMarked;
