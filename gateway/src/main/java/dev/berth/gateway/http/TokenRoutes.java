package dev.berth.gateway.http;

import dev.berth.gateway.TokenSettings;
import dev.berth.schemas.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a caller what its own token may do. */
final class TokenRoutes {
    /** Everything but the secret. */
    private record Rights(
            String name,
            TokenSettings.@Nullable Role role,
            @Nullable List<String> models,
            List<String> triggers) {}

    private TokenRoutes() {}

    static void describe(Call call) {
        TokenSettings token = call.caller().token();
        call.reply()
                .json(
                        200,
                        Json.write(new Rights(call.caller().name(), token.role(), token.models(), token.triggers())));
    }
}
