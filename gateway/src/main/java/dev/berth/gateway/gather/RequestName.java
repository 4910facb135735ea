package dev.berth.gateway.gather;

import dev.berth.schemas.request.Request;

/** What a sender knows a request by. */
public record RequestName(String model, String id) {
    public static RequestName of(Request request) {
        return new RequestName(request.model(), request.id());
    }

    /** The key on the summaries topic. */
    @Override
    public String toString() {
        return model + "/" + id;
    }
}
